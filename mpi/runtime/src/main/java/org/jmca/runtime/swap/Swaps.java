package org.jmca.runtime.swap;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jmca.base.Context;
import org.jmca.base.Framework;
import org.jmca.base.Log;
import org.jmca.base.Mca;
import org.jmca.base.Param;
import org.jmca.base.Scope;
import org.jmca.base.container.Change;
import org.jmca.base.container.Container;
import org.jmca.base.container.FrameworkLookup;
import org.jmca.runtime.coll.CollSelector;
import org.jmca.runtime.control.ControlChannel;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Nothing;
import org.jmca.runtime.control.ToolVerbs;
import org.jmca.runtime.control.Topic;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.route.Router;
import org.jmca.spi.Peer;
import org.jmca.spi.hook.SwapRecord;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.support.thread.Uninterruptible;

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

  private static final Topic<Nothing, Nothing> REPLACED =
      JobSwap.step("swap.replaced", Nothing.class);

  private final Scope scope = new Scope("the rank's swaps");
  private final History history = new History();
  private final Container container;
  private final Mca mca;
  private final JobInfo job;
  private final ControlChannel control;
  private final Router router;
  private final ProgressEngine progress;
  private final CollSelector selector;
  private final Map<String, JobSwapRule> rules = new LinkedHashMap<>();
  private final FrameworkLookup frameworks;
  private final Participant participant;
  private final Orders orders;
  private final ContainerFollower follower;
  private volatile MissingComponents missing = new MissingComponents();

  /** Serves the control channel's topics and verbs. Nothing changes before {@link #follow}. */
  public Swaps(
      Container container,
      Mca mca,
      JobInfo job,
      Peer self,
      ControlChannel control,
      Router router,
      ProgressEngine progress,
      CollSelector selector) {
    this.container = container;
    this.mca = mca;
    this.job = job;
    this.control = control;
    this.router = router;
    this.progress = progress;
    this.selector = selector;
    Log log = mca.context("mpi").log();
    frameworks =
        new FrameworkLookup(
            container,
            mca,
            () -> rules.values().stream().<Framework<?>>map(JobSwapRule::framework).toList(),
            List::of,
            scope.child("the frameworks for tools"));
    participant = scope.own(new Participant(this::prepare, progress, history, log));
    follower =
        new ContainerFollower(
            self,
            progress,
            router,
            framework -> rules.containsKey(framework) && rules.get(framework).drainsAfterStop(),
            selector::closeDrained,
            this::submit,
            log);

    control.serve(Participant.TOPIC, participant::answer);
    control.serve(REPLACED, _ -> awaitReplacements());
    control.serve(Inventory.TOPIC, _ -> new Inventory.Rows(inventory()));
    orders = new Orders(control, router.lost(), participant, history, this::limit);
    orders.standBy(job.rank(), scope);
    control.serveTool(ToolVerbs.LIST, _ -> list());
    control.serveTool(ToolVerbs.INSTALL, jar -> install(jar.origin(), jar.content()));
    control.serveTool(ToolVerbs.UPDATE, jar -> update(jar.origin(), jar.content()));
    control.serveTool(ToolVerbs.ROLLBACK, this::rollback);
    control.serveTool(ToolVerbs.UNINSTALL, this::uninstall);
    control.serveTool(ToolVerbs.STOP, this::stop);
    control.serveTool(ToolVerbs.START, this::start);
    control.serveTool(ToolVerbs.SET, write -> set(write.name(), write.value()));
  }

  /** Once, in Init: takes a rule for each framework of the rank, and follows the container. */
  public void follow(List<JobSwapRule> all) {
    for (JobSwapRule rule : all) {
      rules.put(rule.framework().name(), rule);
    }
    mca.listen(scope, scope.own(follower));
  }

  /** Makes the parameters known to tools. */
  public static void register(Context mpi) {
    mpi.setting(SWAP_TIMEOUT);
    mpi.setting(SUCCESSOR_TIMEOUT);
  }

  /** Each component's version and state, what each peer and communicator uses, and why. */
  public String list() {
    var inventories = control.askAll(Inventory.TOPIC, Nothing.NOTHING, limit());
    return Listing.of(job, inventories, history());
  }

  /** This rank's own rows of {@link #list}, each of which begins with its section's name. */
  public List<List<String>> inventory() {
    return Inventory.take(frameworks.openAll(), container.candidates(), router, progress, selector)
        .all();
  }

  /** Adds a component and starts it. {@code origin} names the jar's file. */
  public String install(String origin, byte[] jar) {
    return replace(new Order(Order.Verb.INSTALL, origin, jar, job.rank()));
  }

  /** Replaces a component with the one in the jar, which may have the same version. */
  public String update(String origin, byte[] jar) {
    return replace(new Order(Order.Verb.UPDATE, origin, jar, job.rank()));
  }

  /** Goes back to the version before a component's last update. */
  public String rollback(String component) {
    return replace(Order.of(Order.Verb.ROLLBACK, component, "", job.rank()));
  }

  public String uninstall(String component) {
    return replace(Order.of(Order.Verb.UNINSTALL, component, "", job.rank()));
  }

  /** Stops a component, named like {@code btl/sm}. */
  public String stop(String component) {
    return submit(Order.of(Order.Verb.STOP, component, "", job.rank()));
  }

  public String start(String component) {
    return submit(Order.of(Order.Verb.START, component, "", job.rank()));
  }

  /** Writes a settable parameter on every rank. */
  public String set(String name, String value) {
    return submit(Order.of(Order.Verb.SET, name, value, job.rank()));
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

  /** A container that is not ours takes the result into its own bundles after the change. */
  private String replace(Order order) {
    String outcome = submit(order);
    return Uninterruptible.call(
            "jmca-swap", () -> control.askAll(REPLACED, Nothing.NOTHING, limit()))
        .stream()
        .filter(reply -> reply.refusal() != null && progress.failure() == null)
        .filter(reply -> !router.lost().contains(reply.rank()))
        .findFirst()
        .map(reply -> "%s, but on rank %d: %s".formatted(outcome, reply.rank(), reply.refusal()))
        .orElse(outcome);
  }

  private Nothing awaitReplacements() {
    container.awaitReplacements();
    return Nothing.NOTHING;
  }

  private String submit(Order order) {
    return Uninterruptible.call("jmca-swap", () -> orders.submit(order));
  }

  private Participant.Part prepare(Order order) {
    Change change = new Change(container, mca, frameworks);
    try {
      order.prepare(change);
      if (order.isForced() && order.origin() == job.rank()) {
        follower.complete(order, change);
      }
      MissingComponents after = missing.after(order, change.component());
      Runnable commit =
          () -> {
            change.commit();
            missing = after;
          };
      return new Participant.Part(
          change.outcome(), swapFor(order, change, after), commit, change::abort);
    } catch (RuntimeException | LinkageError refusal) {
      change.abort();
      throw refusal;
    }
  }

  private JobSwap swapFor(Order order, Change change, MissingComponents after) {
    Framework<?> framework = change.framework();
    JobSwapRule rule = framework == null ? null : rules.get(framework.name());
    if (rule == null || (order.verb() == Order.Verb.SET && !rule.swapsOnWrite())) {
      return new DrainingSwap(change);
    }
    Duration patience = Duration.ofSeconds(mca.context("mpi").get(SUCCESSOR_TIMEOUT));
    return rule.begin(
        new JobChange(
            change,
            order.isForced() && order.origin() != job.rank(),
            order.verb() == Order.Verb.BUNDLE_STARTED,
            after.in(rule.framework().name(), patience),
            limit()));
  }

  private Duration limit() {
    return Duration.ofSeconds(mca.context("mpi").get(SWAP_TIMEOUT));
  }
}
