/** What a document can tell of its browser, as JSON. It runs in the isolated world, so the page cannot alter it. */
export function describeEnvironment(): string {
  return JSON.stringify({
    userAgent: navigator.userAgent,
    language: navigator.language,
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    isOnline: navigator.onLine,
    reducesMotion: matchMedia('(prefers-reduced-motion: reduce)').matches,
    isSecureContext,
    hasWebMcp: 'modelContext' in Document.prototype || 'modelContext' in Navigator.prototype,
  });
}
