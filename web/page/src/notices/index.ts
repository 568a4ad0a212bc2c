import type { Handlers } from '../../../handlers';
import type { NoticeCalls } from '../../../protocol';
import { watchNewContent } from './new-content';
import { readNotices } from './read';

export const noticeHandlers: Handlers<NoticeCalls> = {
  WatchNotices: watchNewContent,
  ReadNotices: readNotices,
};
