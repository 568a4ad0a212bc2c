// What every part of the page script needs to know about elements.
export { describe } from './describe';
export { showsOnHover } from './style-rules';
export { labelsOf } from './labels';
export { nameOf } from './names';
export { isValidCss, queryAll, queryXPath, scopesIn, type Scope } from './query';
export { CONTROL_ROLES, isDisabled, isEditingHost, roleOf } from './roles';
export { isSensitive, MASKED, maskedValue, sensitiveKindOf, type SensitiveKind } from './sensitive';
export { shorten, tidy } from './text';
export * from './tree';
export { isRendered, isVisible, visibleLabelOf } from './visibility';
