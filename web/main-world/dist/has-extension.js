(() => {
'use strict';
// src/has-extension.ts
function hasExtension() {
  return Boolean(globalThis.chrome?.runtime?.id);
}
return {
  hasExtension
};
})().hasExtension()
