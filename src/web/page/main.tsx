import { type JSX, render } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Board } from './board/board.tsx';
import { TaskList } from './board/list.tsx';
import { NewTask } from './board/new-task.tsx';
import { Channels } from './channels/channels.tsx';
import { useShortcuts } from './keyboard.ts';
import { type Connection, useConnection } from './live.ts';
import { Blank, Snippets } from './parts/feedback.tsx';
import { href, type Route, useRoute } from './route.ts';
import { TaskPage } from './task/task.tsx';
import { TopBar } from './top-bar.tsx';

const TROUBLES: Record<Exclude<Connection, 'live'>, string> = {
  lost: 'This is the board as last seen. Is `constellation ui` still running?',
  expired: 'This URL is not valid any more. Open the one that `constellation ui` printed last.',
};

render(<App />, document.body);

function App(): JSX.Element {
  const route = useRoute();
  const connection = useConnection();
  const [isCreating, setCreating] = useState(false);
  const create = (): void => setCreating(true);
  const main = useRef<HTMLElement>(null);
  const view = route.path.slice(0, 2).join('/');
  useShortcuts(create);
  useEffect(() => {
    scrollTo(0, 0);
    // The link that led here is gone, so the keyboard starts from the new view.
    if (document.activeElement === document.body) main.current?.focus({ preventScroll: true });
  }, [view, route.query.page]);
  return (
    <>
      <TopBar route={route} onCreate={create} />
      {connection !== 'live' && (
        <p class="offline notice warn" role="status">
          <strong>Disconnected.</strong> <Snippets text={TROUBLES[connection]} />
        </p>
      )}
      <main ref={main} tabIndex={-1}>
        <View key={view} route={route} onCreate={create} />
      </main>
      <NewTask isOpen={isCreating} onClose={() => setCreating(false)} />
    </>
  );
}

function View({ route, onCreate }: { route: Route; onCreate: () => void }): JSX.Element {
  const [section, name] = route.path;
  if (!section) return <Board search={route.query.search} onCreate={onCreate} />;
  if (section === 'list' && name) return <TaskList group={name} route={route} />;
  if (section === 'task' && name) return <TaskPage id={name} route={route} />;
  if (section === 'channels') return <Channels route={route} />;
  return (
    <Blank title="There is no such page" text="The address may be mistyped.">
      <a class="button" href={href([])}>
        Back to the board
      </a>
    </Blank>
  );
}
