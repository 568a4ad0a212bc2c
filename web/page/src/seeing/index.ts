import type { Handlers } from '../../../handlers';
import type { SeeingCalls } from '../../../protocol';
import { describe } from '../dom';
import { elementOf } from '../nodes';

export const seeing: Handlers<SeeingCalls> = {
  DescribeElement: ({ node }) => describe(elementOf(node)),
};
