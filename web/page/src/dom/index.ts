// The DOM helpers that the other folders share.
export { boxOf, rangeOf } from './boxes';
export { codeEditorOf } from './code-editors';
export { describe } from './describe';
export * from './fields';
export { labelsOf } from './labels';
export { nameOf } from './names';
export * from './node-ids';
export * from './query';
export { CONTROL_ROLES, isDisabled, isEditingHost, roleOf } from './roles';
export * from './sensitive';
export { showsOnHover } from './style-rules';
export * from './text';
export * from './tree';
export { isRendered, isVisible, visibleLabelOf } from './visibility';
