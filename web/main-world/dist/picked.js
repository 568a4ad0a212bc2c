(() => {
'use strict';
// src/picked.ts
function picked(part) {
  const isPseudo = !("nodeType" in this) || this.nodeName.startsWith("::");
  const element = isPseudo ? this.element ?? this.parentElement : this;
  return part === "element" ? element : element?.ownerDocument.documentElement;
}
return {
  picked
};
})().picked
