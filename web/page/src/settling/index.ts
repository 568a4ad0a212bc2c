import type { Handlers } from '../../../handlers';
import type { SettlingCalls } from '../../../protocol';

export const settling: Handlers<SettlingCalls> = {
  DescribeDocument: () => ({ title: document.title, contentType: document.contentType }),
};
