// Streamlit draws its page, and answers every action, over one WebSocket.
import { join } from 'node:path';
import { assert, refOf, test } from '../harness/index.mjs';
import { App } from './support/app.mjs';
import { fromPypi } from './support/install.mjs';
import { Task } from './support/task.mjs';

const installed = fromPypi('streamlit', '1.69.0');

const SCRIPT = `
import json, time
import streamlit as st

def record(**entry):
    with open("records.jsonl", "a") as file:
        print(json.dumps(entry), file=file)

st.title("Help desk")

with st.form("ticket"):
    subject = st.text_input("Subject")
    details = st.text_area("Details")
    region = st.selectbox("Region", ["North", "East", "North East"])
    cost = st.slider("Cost", 0, 1000, step=10)
    if st.form_submit_button("Open ticket"):
        record(subject=subject, details=details, region=region, cost=cost)
        st.success(f"Opened a ticket about {subject}")

history = st.session_state.setdefault("history", [])
if st.button("Clear chat"):
    record(cleared=len(history))
    st.info(f"Removed {len(history)} messages")
    history.clear()

for role, text in history:
    st.chat_message(role).write(text)

if message := st.chat_input("Ask a question"):
    record(message=message)
    st.chat_message("user").write(message)
    # A model takes a while to answer.
    time.sleep(2.5)
    reply = f"You asked: {message.upper()}"
    st.chat_message("assistant").write(reply)
    history += [("user", message), ("assistant", reply)]
`;

test('Streamlit: submit a form, chat, and clear the chat', async ({ agent, t }) => {
  const app = await App.create();
  const args = [
    'run',
    app.write('desk.py', SCRIPT),
    `--server.address=${app.host}`,
    `--server.port=${app.port}`,
    '--server.headless=true',
    '--server.fileWatcherType=none',
    '--browser.gatherUsageStats=false',
  ];
  await app.start(t, join(installed, 'bin/streamlit'), args, { readyPath: '/_stcore/health' });
  const task = new Task(agent);

  const page = await task.navigate(app.url(), /# Help desk/, /textbox "Subject"/, /textbox "Ask a question"/);
  const fields = [
    { ref: refOf(page, 'Subject'), value: 'the printer' },
    { ref: refOf(page, 'Details'), value: 'It jams.' },
    { ref: refOf(page, 'Region'), value: 'East' },
    { ref: refOf(page, 'slider'), value: '500' },
  ];
  await task.fill({ fields }, /= "the printer"/, /= "It jams."/, /= "East"/, /= "500"/);
  await task.click(refOf(page, 'Open ticket'), /Opened a ticket about the printer/);

  const chat = refOf(page, 'Ask a question');
  await task.fill({ ref: chat, value: 'where is my order', submit: true }, /You asked: WHERE IS MY ORDER/);
  await task.fill({ ref: chat, value: 'can I return it' }, /= "can I return it"/);
  await task.press('Enter', /You asked: CAN I RETURN IT/);
  await task.click(refOf(page, 'Clear chat'), /Removed 4 messages/);

  assert.deepEqual(app.records('records.jsonl'), [
    { subject: 'the printer', details: 'It jams.', region: 'East', cost: 500 },
    { message: 'where is my order' },
    { message: 'can I return it' },
    { cleared: 4 },
  ]);
});
