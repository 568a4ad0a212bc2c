// Stands in for the page's geolocation API. Chrome's own override needs the site to have the location permission, which
// an extension cannot grant for one tab.

interface Place {
  latitude: number;
  longitude: number;
}

const ACCURACY_METRES = 10;
/** Far above Chrome's own ids, so that `clearWatch` can tell the two apart. */
const FIRST_WATCH_ID = 1_000_000;

function instanceOf<T extends object>(prototype: T, fields: object): T {
  const own = Object.getOwnPropertyDescriptors({ ...fields, toJSON: () => fields });
  return Object.create(prototype, own) as T;
}

function positionAt(place: Place): GeolocationPosition {
  const unknown = { altitude: null, altitudeAccuracy: null, heading: null, speed: null };
  const coords = instanceOf(GeolocationCoordinates.prototype, { ...place, accuracy: ACCURACY_METRES, ...unknown });
  return instanceOf(GeolocationPosition.prototype, { coords, timestamp: Date.now() });
}

/** Returns a function that puts the original methods back. */
function replaceMethods<T extends object>(target: T, methods: Partial<T>): () => void {
  const originals = Object.fromEntries(Object.keys(methods).map((name) => [name, Reflect.get(target, name)]));
  Object.assign(target, methods);
  return () => void Object.assign(target, originals);
}

function install(channel: string, place: Place): void {
  const watchers = new Map<number, PositionCallback>();
  let nextWatchId = FIRST_WATCH_ID;
  const notify = (id: number) => setTimeout(() => watchers.get(id)?.(positionAt(place)));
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
    },
  });
  const restorePermissions = replaceMethods(Permissions.prototype, {
    async query(permission) {
      const status = await realQuery(permission);
      return permission.name === 'geolocation' ? Object.defineProperty(status, 'state', { value: 'granted' }) : status;
    },
  });

  const uninstall = () => {
    removeEventListener(channel, onChange);
    removeEventListener('pagehide', uninstall);
    watchers.clear();
    restoreGeolocation();
    restorePermissions();
  };
  const onChange = (event: Event) => {
    event.preventDefault();
    const next = (event as CustomEvent<Place | null>).detail;
    if (!next) return uninstall();
    place = next;
    for (const id of watchers.keys()) notify(id);
  };
  addEventListener(channel, onChange);
  // Otherwise the back-forward cache would bring the position back after the agent has left.
  addEventListener('pagehide', uninstall);
}

/** Puts the document at `place`, or with `null` gives it the real API back. A later call finds this one by `channel`. */
export function emulateLocation(channel: string, place: Place | null): void {
  const isInstalled = !dispatchEvent(new CustomEvent(channel, { detail: place, cancelable: true }));
  // Chrome gives no location to an insecure page either.
  if (place && !isInstalled && isSecureContext) install(channel, place);
}
