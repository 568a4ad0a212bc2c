import type { Handlers } from '../../../handlers';
import type { FileCalls } from '../../../protocol';
import { readStorage, writeStorage } from './storage';
import { chooseFiles, dropFiles, findFileInput, stageBytes, stageFile, unstageFiles } from './uploads';

export const fileHandlers: Handlers<FileCalls> = {
  FindFileInput: findFileInput,
  StageFile: stageFile,
  StageBytes: stageBytes,
  UnstageFiles: unstageFiles,
  ChooseFiles: chooseFiles,
  DropFiles: dropFiles,
  ReadStorage: readStorage,
  WriteStorage: writeStorage,
};
