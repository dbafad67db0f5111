package org.jmca.runtime.request;

import java.util.function.UnaryOperator;
import org.jmca.base.Selection;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.route.Card;
import org.jmca.runtime.route.Router;
import org.jmca.spi.Communicator;
import org.jmca.spi.pml.ActivePml;
import org.jmca.spi.pml.Channel;
import org.jmca.spi.pml.PmlModule;
import org.jspecify.annotations.Nullable;

/** Holds the pml that a rank uses, and moves all that is bound to it on to a successor. */
public final class PmlSlot implements ActivePml {
  private static final int PML_TAGS = 16;

  private final Router router;
  private final Channels channels;
  private final ProbedMessages probed = new ProbedMessages();
  private final ProgramObservers observers;
  private volatile @Nullable Selection<PmlModule> selection;
  private volatile String protocol;
  private PmlModule outermost;
  private PmlModule module;
  private @Nullable UnaryOperator<PmlModule> guard;

  /** Before any transport has started. */
  public PmlSlot(Selection<PmlModule> first, ProgressEngine progress, Router router) {
    this.router = router;
    this.channels = new Channels(progress, this::module);
    this.observers = new ProgramObservers(progress);
    this.protocol = protocolOf(first);
    this.outermost = first.module();
    this.module = outermost;
    use(first, module);
  }

  /** Wrappers do not count: the innermost module is the one that talks. */
  public static String protocolOf(Selection<PmlModule> layers) {
    return Card.protocol(layers.modules().getLast().instance().identity());
  }

  @Override
  public PmlModule module() {
    return module;
  }

  @Override
  public Channel channel(Communicator comm, int rank) {
    return channels.of(comm, rank);
  }

  public Channels channels() {
    return channels;
  }

  public ProbedMessages probed() {
    return probed;
  }

  public ProgramObservers observers() {
    return observers;
  }

  /** Null while the runtime keeps the pml's state for a successor. */
  public @Nullable Selection<PmlModule> selection() {
    return selection;
  }

  /** What this rank's pml speaks, or spoke last. */
  public String protocol() {
    return protocol;
  }

  /** Under the lock: directs calls and fragments to another module. */
  public void use(@Nullable Selection<PmlModule> layers, PmlModule next) {
    selection = layers;
    protocol = layers == null ? protocol : protocolOf(layers);
    outermost = next;
    module = guard == null ? next : guard.apply(next);
    channels.unbind();
    observers.follow(layers);
    router.handle(0, PML_TAGS, next);
  }

  /** The module without the runtime's guard. */
  public PmlModule unguarded() {
    return outermost;
  }

  /**
   * Under the lock: puts a guard around this module and each successor, and binds channels anew.
   */
  public void guardWith(UnaryOperator<PmlModule> wrapping) {
    guard = wrapping;
    module = wrapping.apply(outermost);
    channels.unbind();
  }

  /** Under the lock, at the rank's end: no call reaches the module after this. */
  public void stop() {
    channels.unbind();
    var _ = module.handOver();
  }
}
