(() => {
'use strict';
// src/geolocation.ts
var ACCURACY_METRES = 10;
var FIRST_WATCH_ID = 1e6;
function instanceOf(prototype, fields) {
  const own = Object.getOwnPropertyDescriptors({ ...fields, toJSON: () => fields });
  return Object.create(prototype, own);
}
function positionAt(place) {
  const unknown = { altitude: null, altitudeAccuracy: null, heading: null, speed: null };
  const coords = instanceOf(GeolocationCoordinates.prototype, { ...place, accuracy: ACCURACY_METRES, ...unknown });
  return instanceOf(GeolocationPosition.prototype, { coords, timestamp: Date.now() });
}
function replaceMethods(target, methods) {
  const originals = Object.fromEntries(Object.keys(methods).map((name) => [name, Reflect.get(target, name)]));
  Object.assign(target, methods);
  return () => void Object.assign(target, originals);
}
function install(channel, place) {
  const watchers = /* @__PURE__ */ new Map();
  let nextWatchId = FIRST_WATCH_ID;
  const notify = (id) => setTimeout(() => watchers.get(id)?.(positionAt(place)));
  const clearRealWatch = navigator.geolocation.clearWatch.bind(navigator.geolocation);
  const realQuery = navigator.permissions.query.bind(navigator.permissions);
  const restoreGeolocation = replaceMethods(Geolocation.prototype, {
    getCurrentPosition: (success) => void setTimeout(() => success(positionAt(place))),
    watchPosition(success) {
      watchers.set(nextWatchId, success);
      notify(nextWatchId);
      return nextWatchId++;
    },
    clearWatch(id) {
      if (!watchers.delete(id)) clearRealWatch(id);
    }
  });
  const restorePermissions = replaceMethods(Permissions.prototype, {
    async query(permission) {
      const status = await realQuery(permission);
      return permission.name === "geolocation" ? Object.defineProperty(status, "state", { value: "granted" }) : status;
    }
  });
  const uninstall = () => {
    removeEventListener(channel, onChange);
    removeEventListener("pagehide", uninstall);
    watchers.clear();
    restoreGeolocation();
    restorePermissions();
  };
  const onChange = (event) => {
    event.preventDefault();
    const next = event.detail;
    if (!next) return uninstall();
    place = next;
    for (const id of watchers.keys()) notify(id);
  };
  addEventListener(channel, onChange);
  addEventListener("pagehide", uninstall);
}
function emulateLocation(channel, place) {
  const isInstalled = !dispatchEvent(new CustomEvent(channel, { detail: place, cancelable: true }));
  if (place && !isInstalled && isSecureContext) install(channel, place);
}
return {
  emulateLocation
};
})().emulateLocation
