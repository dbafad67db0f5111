package org.jmca.runtime.swap;

import java.time.Duration;
import java.util.List;
import org.jmca.base.Context;
import org.jmca.base.Log;
import org.jmca.base.Mca;
import org.jmca.base.Param;
import org.jmca.base.Query;
import org.jmca.base.Scope;
import org.jmca.base.host.Container;
import org.jmca.runtime.Rank;
import org.jmca.runtime.RankCore;
import org.jmca.runtime.coll.CollSelector;
import org.jmca.runtime.control.ControlChannel;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Message;
import org.jmca.runtime.control.Reply;
import org.jmca.runtime.progress.Absence;
import org.jmca.runtime.progress.Uninterruptible;
import org.jmca.runtime.route.Launcher;
import org.jmca.spi.btl.BtlComponent;
import org.jmca.spi.pml.PmlComponent;
import org.jmca.spi.ptl.PtlComponent;
import org.jmca.spi.ptl.PtlModule;

/**
 * A rank's way to list and change the components of its whole job, as {@code jmca ctl} does. Each
 * change returns what was done once every rank has committed, or throws a {@link ControlException}
 * with the reason. Only one rank calls it, from any thread, outside the rank's lock.
 */
public final class Swaps implements AutoCloseable {
  private static final Param<Integer> SWAP_TIMEOUT =
      Param.integer(
              "swap_timeout",
              30,
              "Seconds that each rank has for each step of a live change, before it is refused.")
          .range(1, 86_400)
          .level(5)
          .settable();
  private static final Param<Integer> SUCCESSOR_TIMEOUT =
      Param.integer(
              "successor_timeout",
              60,
              "Seconds that traffic waits for a component whose bundle a container has stopped.")
          .atLeast(0)
          .level(5)
          .settable();

  private final Scope scope = new Scope("the rank's swaps");
  private final History history = new History();
  private final Container container;
  private final Mca mca;
  private final Launcher launcher;
  private final Query<PtlComponent, PtlModule> ptlQuery;
  private final RankCore core;
  private final CollSelector selector;
  private final Frameworks frameworks;
  private final Participant participant;
  private final ContainerFollower follower;
  private volatile Absences absences = new Absences();

  /** Serves the control channel's topics and verbs, and follows the container. */
  public Swaps(Rank rank, Query<PtlComponent, PtlModule> ptlQuery) {
    this.container = rank.container();
    this.mca = rank.mca();
    this.launcher = rank.launcher();
    this.ptlQuery = ptlQuery;
    this.core = rank.view();
    this.selector = rank.collSelector();
    Log log = mca.context("mpi").log();
    frameworks = new Frameworks(mca, Rank.FRAMEWORKS, scope.child("the frameworks for tools"));
    participant = scope.own(new Participant(this::prepare, core.progress(), history, log));
    follower = new ContainerFollower(core, selector, this::submit, log);
    mca.listen(scope, follower);

    ControlChannel control = core.control();
    control.serve(Participant.TOPIC, participant::answer);
    control.serve(Inventory.TOPIC, _ -> inventory());
    if (core.job().rank() == 0) {
      Coordinator coordinator =
          scope.own(new Coordinator(control, core.job().size(), participant, this::limit));
      control.serve(Coordinator.TOPIC, coordinator::answer);
    }
    for (String verb : List.of("list", "install", "update", "stop", "start", "set")) {
      control.serveTool(verb, words -> Message.of(answerTool(verb, words)));
    }
  }

  /** Makes the parameters known to tools. */
  public static void register(Context mpi) {
    mpi.setting(SWAP_TIMEOUT);
    mpi.setting(SUCCESSOR_TIMEOUT);
  }

  /** Each component's version and state, what each peer and communicator uses, and why. */
  public String list() {
    List<Reply> inventories = core.control().askAll(Inventory.TOPIC, Message.EMPTY, limit());
    return Listing.of(core.job(), inventories, history());
  }

  /** This rank's own rows of {@link #list}, each a message that begins with its section's name. */
  public Message inventory() {
    return Inventory.take(frameworks, container, core, selector);
  }

  /** Adds a component and starts it. {@code origin} names the jar's file. */
  public String install(String origin, byte[] jar) {
    return submit(new Order(Order.Verb.INSTALL, origin, jar, core.job().rank()));
  }

  /** Replaces a component with the one in the jar, which may have the same version. */
  public String update(String origin, byte[] jar) {
    return submit(new Order(Order.Verb.UPDATE, origin, jar, core.job().rank()));
  }

  /** Stops a component, named like {@code btl/sm}. */
  public String stop(String component) {
    return submit(Order.of(Order.Verb.STOP, component, "", core.job().rank()));
  }

  public String start(String component) {
    return submit(Order.of(Order.Verb.START, component, "", core.job().rank()));
  }

  /** Writes a settable parameter on every rank. */
  public String set(String name, String value) {
    return submit(Order.of(Order.Verb.SET, name, value, core.job().rank()));
  }

  /** The last hundred changes that this rank took part in, refused ones too, oldest first. */
  public List<SwapRecord> history() {
    return history.records();
  }

  /** Whether a change is under way, which may be holding traffic back. */
  public boolean isChanging() {
    return participant.part() != null;
  }

  @Override
  public void close() {
    scope.close();
  }

  private String answerTool(String verb, Message words) {
    return switch (verb) {
      case "install" -> install(words.text(0), words.bytes(1));
      case "update" -> update(words.text(0), words.bytes(1));
      case "stop" -> stop(words.text(0));
      case "start" -> start(words.text(0));
      case "set" -> set(words.text(0), words.text(1));
      default -> list();
    };
  }

  private String submit(Order order) {
    Duration patience = limit().multipliedBy(Coordinator.LIMITS_PER_ORDER + 1);
    return Uninterruptible.call(
        "jmca-swap",
        () -> core.control().ask(0, Coordinator.TOPIC, order.encode(), patience).orThrow().text(0));
  }

  private Participant.Part prepare(Order order) {
    Change change = new Change(order, container, mca);
    try {
      change.prepare(frameworks);
      if (order.isForced() && order.origin() == core.job().rank()) {
        follower.complete(change);
      }
      Absences after = absences.after(change);
      return new Participant.Part(change, swapFor(change, after), () -> absences = after);
    } catch (RuntimeException | LinkageError refusal) {
      change.abort();
      throw refusal;
    }
  }

  private Swap swapFor(Change change, Absences after) {
    String framework = change.framework();
    Duration patience = Duration.ofSeconds(mca.context("mpi").get(SUCCESSOR_TIMEOUT));
    Absence absence = after.in(framework, patience);
    Quiet quiet = new Quiet(core, limit());
    return switch (framework) {
      case "btl" ->
          new BtlSwap(change, core, frameworks.open(BtlComponent.FRAMEWORK), quiet, absence);
      case "pml" ->
          new PmlSwap(change, core, frameworks.open(PmlComponent.FRAMEWORK), quiet, absence);
      case "ptl" ->
          new PtlSwap(change, launcher, frameworks.open(PtlComponent.FRAMEWORK), ptlQuery, absence);
      case "coll" -> new CollSwap(change, selector, limit(), absence);
      default -> new PlainSwap(change);
    };
  }

  private Duration limit() {
    return Duration.ofSeconds(mca.context("mpi").get(SWAP_TIMEOUT));
  }
}
