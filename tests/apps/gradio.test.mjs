// Gradio takes an action by one request, and pushes its answer down an event stream.
import { join } from 'node:path';
import { assert, refOf, test } from '../harness/index.mjs';
import { App } from './support/app.mjs';
import { fromPypi } from './support/install.mjs';
import { Task } from './support/task.mjs';

const installed = fromPypi('gradio', '6.34.0');

const SCRIPT = `
import json, time
import gradio as gr

def record(**entry):
    with open("records.jsonl", "a") as file:
        print(json.dumps(entry), file=file)

def greet(name, formal, tea):
    record(name=name, formal=formal, tea=tea)
    return f"Good morning, {name}" if formal else f"Hi, {name}"

def answer(question):
    record(question=question)
    messages = [{"role": "user", "content": question}, {"role": "assistant", "content": ""}]
    for word in "Green tea steeps for two minutes and no longer".split():
        time.sleep(0.2)
        messages[1]["content"] += word + " "
        yield messages

with gr.Blocks() as page:
    gr.Markdown("# Tea room")
    name = gr.Textbox(label="Name")
    formal = gr.Checkbox(label="Formal")
    tea = gr.Dropdown(["Sencha", "Oolong", "Milk oolong"], label="Blend")
    greeting = gr.Textbox(label="Greeting")
    gr.Button("Greet").click(greet, [name, formal, tea], greeting)
    chat = gr.Chatbot(height=200)
    question = gr.Textbox(label="Question")
    question.submit(answer, question, chat)

page.launch()
`;

test('Gradio: call a function, and get a streamed answer whole', async ({ agent, t }) => {
  const app = await App.create();
  const env = {
    GRADIO_SERVER_NAME: app.host,
    GRADIO_SERVER_PORT: app.port,
    GRADIO_ANALYTICS_ENABLED: 'False',
    HF_HUB_OFFLINE: '1',
  };
  await app.start(t, join(installed, 'bin/python'), [app.write('room.py', SCRIPT)], { env });
  const task = new Task(agent);

  const page = await task.navigate(app.url(), /Tea room/, /button "Greet"/, /textbox "Question"/);
  const fields = [
    { ref: refOf(page, 'Name'), value: 'Ada' },
    { ref: refOf(page, 'Formal'), value: 'true' },
    { ref: refOf(page, 'Blend'), value: 'Oolong' },
  ];
  await task.fill({ fields }, /= "Ada"/, /"Formal" ref_\d+ checked/);
  await task.click(refOf(page, 'Greet'), /Good morning, Ada/);
  await task.fill(
    { ref: refOf(page, 'Question'), value: 'How long does it steep?', submit: true },
    /Green tea steeps for two minutes and no longer/,
  );

  assert.deepEqual(app.records('records.jsonl'), [
    { name: 'Ada', formal: true, tea: 'Oolong' },
    { question: 'How long does it steep?' },
  ]);
});
