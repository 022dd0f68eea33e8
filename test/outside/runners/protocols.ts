// The four model APIs, as far as a scripted model needs them. A turn is `{ text }` or `{ tool, input }`.
// Every answer counts 100 tokens in and 20 out.

const named = (events) => events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
const bare = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
const textOf = (content) =>
  typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('\n');

export const anthropicMessages = {
  path: /\/messages\?/,
  read: (body) => ({
    model: body.model,
    effort: body.output_config?.effort,
    results: body.messages
      .flatMap(({ content }) => content)
      .filter(({ type }) => type === 'tool_result')
      .map(({ content }) => textOf(content)),
  }),
  answer({ text, tool, input }, id, model) {
    const usage = { input_tokens: 100, output_tokens: 20 };
    const block = tool ? { type: 'tool_use', id, name: tool, input: {} } : { type: 'text', text: '' };
    const delta = tool
      ? { type: 'input_json_delta', partial_json: JSON.stringify(input) }
      : { type: 'text_delta', text };
    return named([
      { type: 'message_start', message: { id, type: 'message', role: 'assistant', model, content: [], usage } },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ]);
  },
};

export const openAiResponses = {
  path: /\/responses$/,
  read: (body) => ({
    model: body.model,
    effort: body.reasoning?.effort,
    results: body.input.filter(({ type }) => type === 'function_call_output').map(({ output }) => textOf(output)),
  }),
  answer({ text, tool, input, namespace }, id) {
    const item = tool
      ? { type: 'function_call', call_id: id, namespace, name: tool, arguments: JSON.stringify(input) }
      : { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text }] };
    return named([
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      {
        type: 'response.completed',
        response: { id, usage: { input_tokens: 100, output_tokens: 20, total_tokens: 120 } },
      },
    ]);
  },
};

export const googleGenerateContent = {
  path: /:streamGenerateContent/,
  read: (body, url) => ({
    model: url.match(/models\/(.+):/)[1],
    results: body.contents
      .flatMap(({ parts }) => parts)
      .filter((part) => part.functionResponse)
      .map(({ functionResponse: { response } }) => response.output ?? response.error),
  }),
  answer: ({ text, tool, input }) =>
    bare([
      {
        candidates: [
          {
            content: { role: 'model', parts: [tool ? { functionCall: { name: tool, args: input } } : { text }] },
            finishReason: 'STOP',
          },
        ],
        usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 20, totalTokenCount: 120 },
      },
    ]),
};

export const openAiChat = {
  path: /\/chat\/completions$/,
  read: (body) => ({
    model: body.model,
    effort: body.reasoning_effort,
    results: body.messages.filter(({ role }) => role === 'tool').map(({ content }) => textOf(content)),
  }),
  answer({ text, tool, input }, id) {
    const call = { index: 0, id, type: 'function', function: { name: tool, arguments: JSON.stringify(input) } };
    const delta = tool ? { tool_calls: [call] } : { content: text };
    const usage = { prompt_tokens: 100, completion_tokens: 20 };
    return `${bare([{ id, choices: [{ index: 0, delta, finish_reason: tool ? 'tool_calls' : 'stop' }], usage }])}data: [DONE]\n\n`;
  },
};
