import type { Handlers } from '../../../handlers';
import type { ScreenshotCalls } from '../../../protocol';
import { afterProbing } from '../outline/baseline';
import { locateControls } from './controls';
import { findUncaptured } from './uncaptured';

export const screenshotHandlers: Handlers<ScreenshotCalls> = {
  LocateControls: ({ settings }) => afterProbing(settings, () => locateControls(settings.reveal)),
  FindUncaptured: findUncaptured,
};
