package org.jmca.runtime.control;

import java.io.IOException;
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

/** One rank's end of the control channel. Any thread may use it, outside the rank's lock. */
public final class ControlChannel implements AutoCloseable {
  private final JobInfo job;
  private final Scope scope;
  private final Topics topics = new Topics();
  private final Topics toolTopics = new Topics();
  private final List<Server> servers = new ArrayList<>();
  private final Callers callers;
  private final String address;

  /**
   * Listens, but answers nothing before {@link #start}.
   *
   * @param addressOf gives a rank's {@link #address}, and may block
   */
  public ControlChannel(
      JobInfo job,
      IntFunction<String> addressOf,
      OtherJobs others,
      Listening listening,
      Scope owner,
      Log log)
      throws IOException {
    this.job = job;
    scope = owner.child("the control channel");
    Workers workers = scope.own(new Workers("jmca-control-" + job.rank()));
    Handshake handshake = new Handshake(job.secret());
    callers = scope.own(new Callers(job, addressOf, others, handshake, workers));

    ServerSocketChannel listener = scope.own(listening.open());
    address = listening.addressOf(listener);
    Server.Admission ranksOnly = link -> handshake.admit(link, job.rank(), others::secretWith);
    servers.add(scope.own(new Server(listener, job.size(), ranksOnly, topics, workers)));

    if (job.localRanks().getFirst() == job.rank()) {
      try {
        ServerSocketChannel door = ToolDoor.open(job, scope);
        servers.add(scope.own(new Server(door, 0, Handshake::expectGreeting, toolTopics, workers)));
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
  public void serve(String topic, Handler handler) {
    topics.add(topic, handler);
  }

  /** As {@link #serve}, and for the ranks of joined jobs too, which can ask nothing else. */
  public void serveGuests(String topic, Handler handler) {
    topics.addForGuests(topic, handler);
  }

  /** Has this rank answer a verb of {@code jmca ctl}, if tools enter the job through it. */
  public void serveTool(String verb, Handler handler) {
    toolTopics.add(verb, handler);
  }

  /** Begins to answer, at the end of Init. Requests that came sooner have waited. */
  public void start() {
    servers.forEach(Server::start);
  }

  /** Says that the closing which follows is no failure, so that it alarms no watcher. */
  public void leaveInOrder() {
    servers.forEach(Server::leaveInOrder);
  }

  /** Asks one rank, which may be this one. A joined job's rank is named by its peer index. */
  public Reply ask(int rank, String topic, Message request, Duration limit) {
    return ask(List.of(rank), topic, _ -> request, limit).getFirst();
  }

  /** Asks every rank of the job the same, and returns their replies in order. */
  public List<Reply> askAll(String topic, Message request, Duration limit) {
    return ask(IntStream.range(0, job.size()).boxed().toList(), topic, _ -> request, limit);
  }

  /**
   * Asks some ranks, which all work on it at once, and returns their replies in the same order. A
   * rank that cannot be reached, or does not answer within the limit, counts as refusing. This
   * rank's own handler runs on the calling thread, with no limit.
   */
  public List<Reply> ask(
      List<Integer> ranks, String topic, IntFunction<Message> requestFor, Duration limit) {
    Deadline deadline = Deadline.after(limit);
    List<Supplier<Reply>> pending = new ArrayList<>();
    for (int rank : ranks) {
      if (rank != job.rank()) {
        pending.add(callers.send(rank, Link.request(topic, requestFor.apply(rank)), deadline));
      }
    }
    int own = ranks.indexOf(job.rank());
    if (own >= 0) {
      Reply reply = answerHere(topic, requestFor.apply(job.rank()));
      pending.add(own, () -> reply);
    }
    return pending.stream().map(Supplier::get).toList();
  }

  /**
   * Connects to another rank, and tells the listener why if that fails within the limit, or if the
   * rank later dies or its host falls silent for 15 s. It costs a thread at each end, until the
   * result is run.
   */
  public Runnable watch(int rank, Duration limit, Consumer<String> onLoss) {
    return callers.watch(rank, Deadline.after(limit), onLoss);
  }

  /** Closes the connection that is kept for the next request to a rank. */
  public void hangUp(int rank) {
    callers.hangUp(rank);
  }

  /** Lets the requests that are being answered end, for a few seconds at most. */
  @Override
  public void close() {
    scope.close();
  }

  private Reply answerHere(String topic, Message request) {
    try {
      return new Reply(job.rank(), topics.answer(topic, request), null);
    } catch (ControlException refused) {
      return Reply.refused(job.rank(), ControlException.reasonOf(refused));
    }
  }
}
