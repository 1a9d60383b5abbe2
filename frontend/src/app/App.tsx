import { Center, Loader } from "@mantine/core";
import { lazy, Suspense } from "react";
import { Redirect, Route, Switch } from "wouter";
import { JoinPage } from "@/accounts/JoinPage";
import { useMe } from "@/accounts/queries";
import { SignInPage } from "@/accounts/SignInPage";
import { IncidentsPage } from "@/incident/IncidentsPage";
import { RatePage } from "@/ratings/RatePage";
import { TaskPage } from "@/tasklink/TaskPage";
import { Boundary } from "@/ui/Boundary";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";

const loadDashboard = () => import("./Dashboard");
const Dashboard = lazy(loadDashboard);
// It need not wait for the answer to who is signed in.
if (location.pathname.startsWith("/incidents/")) void loadDashboard();

const waiting = (
  <Center h="100dvh">
    <Loader role="status" aria-label="Loading" />
  </Center>
);

export function App() {
  return (
    <Boundary>
      <Suspense fallback={waiting}>
        <Switch>
          <Route path="/join" component={JoinPage} />
          <Route path="/rate" component={RatePage} />
          <Route path="/task" component={TaskPage} />
          <Route component={SignedIn} />
        </Switch>
      </Suspense>
    </Boundary>
  );
}

function SignedIn() {
  const me = useMe();
  if (me.isPending) return waiting;
  if (me.data === undefined)
    return (
      <Page title="Spana is not answering">
        <Loaded query={me}>{() => null}</Loaded>
      </Page>
    );
  if (me.data === null) return <SignInPage />;
  return (
    <Switch>
      <Route path="/" component={IncidentsPage} />
      <Route path="/incidents/:id/:tab?">{({ id }) => <Dashboard key={id} id={id} />}</Route>
      <Redirect to="/" replace />
    </Switch>
  );
}
