package org.jmca.runtime.control;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jmca.base.Log;
import org.jmca.base.Scope;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.support.thread.Deadline;

/** One rank's end of the control channel. Any thread may use it, outside the rank's lock. */
public final class ControlChannel implements AutoCloseable {
  /**
   * For a rank that must be waited for while it is slow or paused. A dead one breaks the
   * connection.
   */
  public static final Duration NO_LIMIT = Duration.ofDays(365);

  private final JobInfo job;
  private final Scope scope;
  private final Handlers forRanks = new Handlers();
  private final Handlers forGuests = new Handlers();
  private final Handlers forTools = new Handlers();
  private final OtherJobs others;
  private final ControlServer server;
  private final ControlClient client;
  private final String address;

  /**
   * Listens, but answers nothing before {@link #start}.
   *
   * @param addressOf gives a rank's {@link #address}, and may block
   * @param takesTools whether {@code jmca ctl} can enter the job here
   */
  public ControlChannel(
      JobInfo job,
      IntFunction<String> addressOf,
      OtherJobs others,
      ListenSettings listening,
      boolean takesTools,
      Scope owner,
      Log log)
      throws IOException {
    this.job = job;
    scope = owner.child("the control channel");
    Workers workers = scope.own(new Workers("jmca-control-" + job.rank()));
    this.others = others;
    server = new ControlServer(workers);
    client = scope.own(new ControlClient(job, addressOf, others, workers, server.loop()));
    scope.own(server);

    List<ServerSocketChannel> listeners = listening.open(scope);
    address = listening.addressOf(listeners);
    server.listen(listeners, Connection.PROTOCOL, job.size(), this::accessOf);

    if (takesTools) {
      try {
        ControlServer.Access access = new ControlServer.Access(job.id(), forTools);
        server.listen(List.of(ToolSocket.open(job, scope)), ToolSocket.PROTOCOL, 0, _ -> access);
      } catch (IOException | UnsupportedOperationException failure) {
        // A rank that has failed takes the folder away, and its report should be the only one.
        if (Files.isDirectory(job.folder())) {
          log.warn("jmca ctl cannot reach this job: " + ControlException.reasonOf(failure));
        }
      }
    }
  }

  /** What peers need in order to call this rank. */
  public String address() {
    return address;
  }

  /** Has this rank answer other ranks' requests of a topic, and its own. */
  public <Q, A> void serve(Topic<Q, A> topic, Handlers.Handler<Q, A> handler) {
    forRanks.on(topic, handler);
  }

  /** Has it answer the ranks of joined jobs, which can ask nothing else. */
  public <Q, A> void serveGuests(Topic<Q, A> topic, Handlers.Handler<Q, A> handler) {
    forGuests.on(topic, handler);
  }

  /** Has this rank answer a verb of {@code jmca ctl}, if tools enter the job through it. */
  public <Q> void serveTool(Topic<Q, String> verb, Handlers.Handler<Q, String> handler) {
    forTools.on(verb, handler);
  }

  /** Begins to answer, at the end of Init. Requests that came sooner have waited. */
  public void start() {
    server.start();
  }

  /** Says that the closing which follows is no failure, so that it alarms no watcher. */
  public void leaveInOrder() {
    server.leaveInOrder();
  }

  /** Asks one rank, which may be this one. A joined job's rank is named by its peer index. */
  public <Q, A> Reply<A> ask(int rank, Topic<Q, A> topic, Q request, Duration limit) {
    return ask(List.of(rank), topic, _ -> request, limit).getFirst();
  }

  /** Asks every rank of the job the same, and returns their replies in order. */
  public <Q, A> List<Reply<A>> askAll(Topic<Q, A> topic, Q request, Duration limit) {
    return ask(IntStream.range(0, job.size()).boxed().toList(), topic, _ -> request, limit);
  }

  /**
   * Asks some ranks, which all work on it at once, and returns their replies in the same order. A
   * rank that cannot be reached, or does not answer within the limit, counts as refusing. This
   * rank's own handler runs on the calling thread, with no limit.
   */
  public <Q, A> List<Reply<A>> ask(
      List<Integer> ranks, Topic<Q, A> topic, IntFunction<Q> requestFor, Duration limit) {
    Deadline deadline = Deadline.after(limit);
    List<Supplier<Reply<byte[]>>> pending = new ArrayList<>();
    for (int rank : ranks) {
      if (rank != job.rank()) {
        pending.add(
            client.send(rank, topic.name(), topic.encode(requestFor.apply(rank)), deadline));
      }
    }
    int own = ranks.indexOf(job.rank());
    if (own >= 0) {
      Reply<byte[]> reply = answerHere(topic.name(), topic.encode(requestFor.apply(job.rank())));
      pending.add(own, () -> reply);
    }
    return pending.stream().map(Supplier::get).map(topic::decode).toList();
  }

  /**
   * Connects to another rank, and tells the listener why if that fails within the limit, or if the
   * rank later dies or its host falls silent for 15 s. It costs a thread at each end, until the
   * result is run.
   */
  public Runnable watch(int rank, Duration limit, Consumer<String> onLoss) {
    return client.watch(rank, Deadline.after(limit), onLoss);
  }

  /** For a rank that has died: refuses the requests to it, those that are under way too. */
  public void cutOff(int rank) {
    client.cutOff(rank);
  }

  /** Closes the connection that is kept for the next request to a rank. */
  public void hangUp(int rank) {
    client.hangUp(rank);
  }

  /** Lets the requests that are being answered end, for a few seconds at most. */
  @Override
  public void close() {
    scope.close();
  }

  private Reply<byte[]> answerHere(String topic, byte[] request) {
    try {
      return new Reply<>(job.rank(), forRanks.answer(topic, request), null);
    } catch (ControlException refused) {
      return Reply.refused(job.rank(), ControlException.reasonOf(refused));
    }
  }

  private ControlServer.Access accessOf(Connection.Hello hello) throws ProtocolException {
    if (hello.calledRank() != job.rank()) {
      throw new ProtocolException("it wants another rank");
    }
    if (hello.callersJob().equals(job.id())) {
      return new ControlServer.Access(job.secret(), forRanks);
    }
    String shared = others.secretWith(hello.callersJob());
    if (shared == null) {
      throw new ProtocolException("its job has not been joined");
    }
    return new ControlServer.Access(shared, forGuests);
  }
}
