(() => {
'use strict';
// src/environment.ts
function describeEnvironment() {
  return JSON.stringify({
    userAgent: navigator.userAgent,
    language: navigator.language,
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    isOnline: navigator.onLine,
    reducesMotion: matchMedia("(prefers-reduced-motion: reduce)").matches,
    isSecureContext,
    hasWebMcp: "modelContext" in Document.prototype || "modelContext" in Navigator.prototype
  });
}
return {
  describeEnvironment
};
})().describeEnvironment()
