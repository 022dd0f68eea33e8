import { CLIENT_INFO_META_KEY, type JSONRPCMessage } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';

interface Introduction {
  params?: { clientInfo?: { name?: unknown }; _meta?: Record<string, { name?: unknown } | undefined> };
}

/** Holds back its answer to a client's introduction until `greet` is done, so whoever has connected can be written to. */
export class GreetingTransport extends StdioServerTransport {
  readonly #greet: (client: string) => Promise<void>;
  #greeted?: Promise<void>;

  constructor(greet: (client: string) => Promise<void>) {
    super();
    this.#greet = greet;
  }

  override start(): Promise<void> {
    const deliver = this.onmessage;
    this.onmessage = (message): void => {
      const { params } = message as Introduction;
      const name = (params?.clientInfo ?? params?._meta?.[CLIENT_INFO_META_KEY])?.name;
      if (typeof name === 'string') this.#greeted ??= this.#greet(name);
      deliver?.(message);
    };
    return super.start();
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    await this.#greeted;
    return super.send(message);
  }
}
