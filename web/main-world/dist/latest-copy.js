(() => {
'use strict';
// src/latest-copy.ts
function latestCopy() {
  return globalThis.latestCopy;
}
return {
  latestCopy
};
})().latestCopy()
