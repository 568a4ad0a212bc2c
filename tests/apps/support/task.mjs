import assert from 'node:assert/strict';
import { record } from './transcript.mjs';

/**
 * What a reply says is now on the page because of the call. Text outside the page marks repeats the call's arguments,
 * and neither removed lines nor earlier changes are its result.
 */
function resultOf(reply) {
  const [own] = reply.split(/^before this action:/m);
  return [...own.matchAll(/^<page (\w+).*>\n([^]*?)\n<\/page \1>/gm)]
    .flatMap((match) => match[2].split('\n'))
    .filter((line) => !line.startsWith('- '))
    .join('\n');
}

/**
 * An agent that trusts its receipts: it can act, but cannot wait or read a page again. Every method takes patterns
 * that the result in that very reply must match, and returns that result.
 */
export class Task {
  #agent;

  constructor(agent) {
    this.#agent = agent;
  }

  async #call(tool, args, patterns) {
    const reply = await this.#agent.ok(tool, args);
    record(tool, args, reply);
    const context = `${tool} ${JSON.stringify(args)} replied:\n${reply}`;
    assert.ok(!reply.includes('nothing changed'), `The action had an effect, but ${context}`);
    const text = resultOf(reply);
    for (const pattern of patterns) assert.ok(pattern.test(text), `Expected ${pattern}, but ${context}`);
    return text;
  }

  navigate(url, ...patterns) {
    return this.#call('navigate', { url }, patterns);
  }

  click(ref, ...patterns) {
    return this.#call('computer', { action: 'left_click', ref }, patterns);
  }

  doubleClick(ref, ...patterns) {
    return this.#call('computer', { action: 'double_click', ref }, patterns);
  }

  type(text, ...patterns) {
    return this.#call('computer', { action: 'type', text }, patterns);
  }

  press(keys, ...patterns) {
    return this.#call('computer', { action: 'key', text: keys }, patterns);
  }

  /** `args` are those of `form_input`. */
  fill(args, ...patterns) {
    return this.#call('form_input', args, patterns);
  }
}
