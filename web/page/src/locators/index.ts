import type { Handlers } from '../../../handlers';
import type { LocatorCalls } from '../../../protocol';
import { isVisible, queryAll } from '../dom';
import { listLocatorCandidates, recordLocator } from './recording';

export const locatorHandlers: Handlers<LocatorCalls> = {
  RecordLocator: recordLocator,
  ListLocatorCandidates: listLocatorCandidates,
  CountSignInFields() {
    const typed = 'input:not([type=hidden], [type=checkbox], [type=submit], [type=button]), textarea, select';
    const fields = queryAll(typed, document).filter(isVisible);
    const passwords = fields.filter((field) => field.matches('[type=password]:not([autocomplete~=new-password])'));
    return { passwords: passwords.length, others: fields.length - passwords.length };
  },
};
