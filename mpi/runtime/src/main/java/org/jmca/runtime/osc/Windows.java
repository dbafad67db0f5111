package org.jmca.runtime.osc;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jmca.base.Components;
import org.jmca.base.Context;
import org.jmca.base.Counter;
import org.jmca.base.Mca;
import org.jmca.base.McaException;
import org.jmca.base.Scope;
import org.jmca.base.Selected;
import org.jmca.base.Selection;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.runtime.joined.Joins;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.progress.ServiceThread;
import org.jmca.runtime.route.Router;
import org.jmca.runtime.route.TransportLeases;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Peer;
import org.jmca.spi.RankView;
import org.jmca.spi.btl.RemoteAccess;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ElementKind;
import org.jmca.spi.datatype.ModuleMemory;
import org.jmca.spi.osc.Flavor;
import org.jmca.spi.osc.OscComponent;
import org.jmca.spi.osc.OscContext;
import org.jmca.spi.osc.OscModule;
import org.jmca.spi.osc.Region;
import org.jspecify.annotations.Nullable;

/** One rank's osc framework, and its open windows. */
public final class Windows {
  private static final long MOST_BYTES = 1L << 46;

  private final RankView rank;
  private final ProgressEngine progress;
  private final Router router;
  private final TransportLeases leases;
  private final ServiceThread service;
  private final Joins joins;
  private final Components<OscComponent> components;
  private final Scope scope;
  private final LossNotices notices;
  private final Counter made;
  private final Map<Integer, Window> byNumber = new ConcurrentHashMap<>();
  private final AtomicInteger numbers = new AtomicInteger();

  // A container closes sessions too, and then no program hears of the error.
  private volatile @Nullable MpiError lossOfLeft;

  /** Opens the framework. It and every window close with the scope, which needs no peer. */
  public Windows(
      Mca mca,
      RankView rank,
      ProgressEngine progress,
      Router router,
      TransportLeases leases,
      ServiceThread service,
      Joins joins,
      Scope owner) {
    this.rank = rank;
    this.progress = progress;
    this.router = router;
    this.leases = leases;
    this.service = service;
    this.joins = joins;
    this.components = owner.own(mca.open(OscComponent.FRAMEWORK));
    this.scope = owner.child("the rank's windows");
    this.made = components.context().counter("windows", "Windows that have been made.");
    this.notices = new LossNotices(progress, router);
    locked(() -> router.handle(OscModule.FIRST_TAG, LossNotices.TAG + 1, this::onFragment));
    if (router.lost().areSurvived()) {
      router.lost().onLoss(_ -> byNumber.values().forEach(this::failIfMemberHasDied));
    }
  }

  /**
   * Collective: makes a window.
   *
   * @param base with the offset, the memory of a created window; otherwise null
   * @param unit the bytes in this member's unit of displacement
   */
  public Window create(
      OpenCommunicator parent,
      Flavor flavor,
      @Nullable Object base,
      long offset,
      long bytes,
      long unit,
      ElementKind kind) {
    Communicator comm = parent.view();
    check(comm, bytes, unit);
    int number = numbers.incrementAndGet();
    WindowMembers members = new WindowMembers(parent);
    WindowShape shape = members.agreeOnShape(flavor, bytes, unit, number, kind);
    String key = rank.peer(comm.local().peer(0)).id() + "#" + shape.numbers()[0];
    ModuleLink link = new ModuleLink(comm, progress, key, "window " + number + " of " + comm);
    Window window = new Window(link, shape, scope.child(link.toString()));
    try {
      if (base != null) {
        window.regions.exposeOnly(base, offset, bytes);
      }
      link.onLeaving(inOrder -> notices.announce(window, window.kindOfLeaving(inOrder)));
      byNumber.put(number, window);
      window.scope.onClose(() -> byNumber.remove(number));
      // It keeps jobs connected after its communicator has been freed.
      joins.hold(comm.local());
      window.scope.onClose(() -> joins.release(comm.local()));
      select(window, members);
      locked(made::increment);
      return window;
    } catch (RuntimeException failure) {
      if (failure instanceof MpiError error && error.errorClass() == ErrorClass.REVOKED) {
        // Other members may have got through.
        locked(() -> notices.announce(window, LossNotices.Kind.LEFT));
      }
      window.scope.close();
      throw failure instanceof McaException
          ? new MpiError(ErrorClass.WIN, String.valueOf(failure.getMessage()), failure)
          : failure;
    }
  }

  /**
   * Releases this rank's side of a window alone, for an owner that is gone. Another member's call
   * fails once it needs this one.
   *
   * @throws MpiError if an access has failed and the program has not heard of it
   */
  public void leave(Window window) {
    MpiError loss = window.leave();
    if (loss != null) {
      lossOfLeft = lossOfLeft == null ? loss : lossOfLeft;
      throw loss;
    }
  }

  /** The windows that have not been freed, oldest first. */
  public List<Window> live() {
    return byNumber.entrySet().stream()
        .sorted(Comparator.comparing(Map.Entry::getKey))
        .map(Map.Entry::getValue)
        .toList();
  }

  /**
   * For Finalize: names the epochs that were left open, and gives back their locks, which other
   * ranks may be waiting for. The windows go on serving those ranks.
   *
   * @return the first failure of this rank's accesses that the program has not heard of
   */
  public @Nullable MpiError abandonEpochs() {
    MpiError loss = lossOfLeft;
    if (byNumber.isEmpty()) {
      return loss;
    }
    for (Window window : live()) {
      MpiError refused = window.completeAccesses();
      loss = loss == null ? refused : loss;
    }
    StringBuilder left = new StringBuilder();
    locked(
        () -> {
          for (Window window : live()) {
            String open = window.link.isBroken() ? "" : window.abandonEpochs();
            left.append(open.isEmpty() ? "" : "\n  " + window + ": " + open);
          }
        });
    if (!left.isEmpty()) {
      components.context().log().warn(rank.self() + " finalized with these epochs open:" + left);
    }
    return loss;
  }

  private static void check(Communicator comm, long bytes, long unit) {
    if (comm.isInter()) {
      throw new MpiError(ErrorClass.COMM, "a window needs an intracommunicator");
    }
    if (bytes < 0 || bytes > MOST_BYTES) {
      throw new MpiError(ErrorClass.SIZE, "a window's size is 0 to 2^46 bytes, not " + bytes);
    }
    if (unit <= 0) {
      throw new MpiError(ErrorClass.DISP, "the displacement unit is " + unit + " bytes");
    }
  }

  private void select(Window window, WindowMembers members) {
    Selection<OscModule> offers =
        window.scope.own(
            components.selectAll(
                window.toString(), (osc, base) -> osc.query(new WindowContext(base, window))));
    window.scope.onClose(() -> locked(() -> window.link.sever("has been freed")));
    Selected<OscModule> chosen =
        new ModuleAgreement(members, offers, components.context().log())
            .make(window.flavor(), candidate -> adopt(window, candidate));
    window.servedBy(chosen.instance().identity().name());
  }

  private void adopt(Window window, Selected<OscModule> candidate) {
    OscModule module = candidate.module();
    MemorySegment own = window.flavor().allocates() ? module.memory(window.comm().rank()) : null;
    locked(
        () -> {
          if (own != null) {
            window.regions.exposeOnly(own, 0, own.byteSize());
          }
          window.link.open(module);

          failIfMemberHasDied(window);
        });
    if (module.needsPolling()) {
      long micros = components.context().get(OscComponent.POLL_INTERVAL);
      candidate.scope().own(service.attend(TimeUnit.MICROSECONDS.toNanos(micros)));
    }
    String bundle =
        candidate.instance().identity() + " (" + candidate.instance().candidate().origin() + ")";
    candidate.scope().onClose(() -> locked(() -> onModuleClosed(window, bundle)));
  }

  private void failIfMemberHasDied(Window window) {
    for (int member = 0; member < window.comm().size(); member++) {
      if (rank.hasLost(window.comm().local().peer(member))) {
        window.link.memberDied(member);
      }
    }
  }

  /** A window that is freed has been severed by now; one that is being made tries its next. */
  private void onModuleClosed(Window window, String bundle) {
    if (window.link.sever("has failed, as the container has stopped " + bundle)
        && !window.component().isEmpty()) {
      notices.announce(window, LossNotices.Kind.COMPONENT_STOPPED);
    }
  }

  private void onFragment(Route from, int tag, ModuleMemory fragment, long offset, int length) {
    MemorySegment data = fragment.segment();
    // A last unlock may arrive after the window has been freed.
    Window window = byNumber.get(data.get(JAVA_INT_UNALIGNED, offset));
    OscModule module = window == null ? null : window.link.moduleIfOpen();
    if (window != null && tag == LossNotices.TAG) {
      onNotice(
          window,
          from.peer(),
          LossNotices.Kind.values()[data.get(JAVA_INT_UNALIGNED, offset + Integer.BYTES)]);
    } else if (module != null) {
      module.onFragment(tag, data, offset, length);
    }
  }

  private static void onNotice(Window window, Peer sender, LossNotices.Kind kind) {
    switch (kind) {
      case COMPONENT_STOPPED ->
          window.link.sever(
              "has failed, as the container of %s has stopped osc/%s"
                  .formatted(sender, window.component()));
      case LEFT_LOCKING ->
          window.link.sever("has failed, as " + sender + " has left it while it waited for a lock");
      case LEFT_FOR_ALL ->
          window.link.sever("has failed, as " + sender + " has left it without freeing it");
      case LEFT -> window.link.memberLeft(window.comm().local().rankOf(sender.index()));
    }
  }

  private void locked(Runnable action) {
    progress.lock();
    try {
      action.run();
    } finally {
      progress.unlock();
    }
  }

  private final class WindowContext extends OscContext {
    private final Window window;

    WindowContext(Context base, Window window) {
      super(base);
      this.window = window;
    }

    @Override
    public RankView rank() {
      return rank;
    }

    @Override
    public Communicator comm() {
      return window.comm();
    }

    @Override
    public Route route(int member) {
      return router.route(window.comm().local().peer(member));
    }

    @Override
    public @Nullable RemoteAccess remoteAccess() {
      return leases.lease(
          comm().local(), scope(), lost -> locked(() -> onModuleClosed(window, lost.toString())));
    }

    @Override
    public Flavor flavor() {
      return window.flavor();
    }

    @Override
    public long bytes(int member) {
      return window.bytes(member);
    }

    @Override
    public int number(int member) {
      return window.shape.numbers()[member];
    }

    @Override
    public @Nullable Region find(long address, long bytes) {
      return window.regions.find(address, bytes);
    }

    @Override
    public ElementKind kindOf(Region attached) {
      return window.regions.kindOf(attached);
    }
  }
}
