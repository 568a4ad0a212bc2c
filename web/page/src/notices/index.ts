import type { Handlers } from '../../../handlers';
import type { NoticeCalls } from '../../../protocol';
import { forgetBriefMessages, keepBriefMessages } from './brief';
import { watchNewContent } from './new-content';
import { readNotices } from './read';

export const noticeHandlers: Handlers<NoticeCalls> = {
  WatchNotices() {
    forgetBriefMessages();
    watchNewContent(keepBriefMessages);
  },
  ReadNotices: readNotices,
};
