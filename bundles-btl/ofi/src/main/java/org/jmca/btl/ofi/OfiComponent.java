package org.jmca.btl.ofi;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jmca.base.Context;
import org.jmca.base.FatalException;
import org.jmca.base.McaComponent;
import org.jmca.base.NotAvailableException;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.base.Setting;
import org.jmca.spi.btl.BtlComponent;
import org.jmca.spi.btl.BtlContext;
import org.jmca.spi.btl.BtlEndpoint;
import org.jmca.spi.btl.BtlModule;
import org.jspecify.annotations.Nullable;

/** Carries fragments, and reaches remote memory, through the site's libfabric. */
@McaComponent(framework = "btl", name = "ofi")
public final class OfiComponent implements BtlComponent {
  private static final int LONGEST_FRAGMENT = 1 << 20;

  private static final Param<String> LIBRARY =
      Param.string("library", "libfabric.so.1", "The name or path of libfabric.").level(2);
  private static final Param<List<String>> PROVIDER_INCLUDE =
      Param.list(
              "provider_include",
              "",
              "The only providers to use, the best first. Empty takes libfabric's first.")
          .level(1);
  private static final Param<List<String>> PROVIDER_EXCLUDE =
      Param.list("provider_exclude", "", "Providers not to use.").level(1);
  private static final Param<String> DOMAIN =
      Param.string("domain", "", "The provider's device or interface to use, as fi_info names it.")
          .level(2);
  private static final Param<Integer> EXCLUSIVITY =
      Param.integer(
              "exclusivity", 1000, "Of the transports that reach a peer, the highest is used.")
          .level(7);
  private static final Param<Long> EAGER_LIMIT =
      Param.bytes(
              "eager_limit", "16k", "Longest message, with its header, sent before it is matched.")
          .range(BtlEndpoint.MIN_FRAGMENT, LONGEST_FRAGMENT)
          .level(4);
  private static final Param<Long> MAX_SEND_SIZE =
      Param.bytes(
              "max_send_size",
              "256k",
              "Size of each buffer, and so of the pieces of a longer message that is copied.")
          .range(BtlEndpoint.MIN_FRAGMENT, LONGEST_FRAGMENT)
          .level(4);
  private static final Param<Integer> SEND_BUFFERS =
      Param.integer(
              "send_buffers",
              32,
              "Most buffers for sends and remote accesses. One peer gets a quarter.")
          .range(1, 4096)
          .level(5);
  private static final Param<Integer> RECEIVE_BUFFERS =
      Param.integer("receive_buffers", 16, "Buffers that wait for messages.")
          .range(1, 4096)
          .level(5);
  private static final Param<Integer> CONNECT_TIMEOUT =
      Param.integer("connect_timeout", 60, "Seconds that a peer has to answer a first message.")
          .range(1, 28_800)
          .level(5);
  private static final Param<Integer> POLL_INTERVAL =
      Param.integer(
              "poll_interval",
              1000,
              "Most microseconds between a sleeping rank's looks at the network.")
          .range(50, 50_000)
          .level(5);

  private @Nullable Libfabric library;
  private @Nullable Providers providers;

  public OfiComponent() {}

  @Override
  public void open(Context context) {
    Setting<List<String>> include = context.setting(PROVIDER_INCLUDE);
    Setting<List<String>> exclude = context.setting(PROVIDER_EXCLUDE);
    if (!include.get().isEmpty() && !exclude.get().isEmpty()) {
      throw new FatalException(
          "%s is set by %s, and %s by %s; set only one of them"
              .formatted(include.name(), include.source(), exclude.name(), exclude.source()));
    }
    Libfabric loaded = Libfabric.load(context.get(LIBRARY));
    Providers found =
        new Providers(loaded, context.scope(), include.get(), exclude.get(), context.get(DOMAIN));
    if (found.names().isEmpty()) {
      throw new NotAvailableException(
          "libfabric %s has no provider that its parameters allow; it has %s"
              .formatted(
                  loaded.release(),
                  new Providers(loaded, context.scope(), List.of(), List.of(), "").names()));
    }
    library = loaded;
    providers = found;
  }

  @Override
  public String findings() {
    return "libfabric %s has the providers %s"
        .formatted(
            requireNonNull(library).release(),
            String.join(", ", requireNonNull(providers).names()));
  }

  @Override
  public Offer<BtlModule> query(BtlContext context) throws IOException {
    Provider provider = requireNonNull(providers).choose(context.rank().listensToOtherHosts());
    if (provider.answersTo("shm")
        && context.rank().sharedWithThreads() != null
        && requireNonNull(library).major() >= 2) {
      return Offer.decline("the shm of libfabric 2 crashes among ranks of one JVM");
    }
    long wanted = Math.max(context.get(EAGER_LIMIT), context.get(MAX_SEND_SIZE));
    Fabric.Settings settings =
        new Fabric.Settings(
            context.get(EAGER_LIMIT).intValue(),
            (int) Math.min(wanted, provider.longestMessage() - Wire.HEADER),
            Math.min(context.get(SEND_BUFFERS), provider.mostSends()),
            Math.min(context.get(RECEIVE_BUFFERS), provider.mostReceives()),
            Duration.ofSeconds(context.get(CONNECT_TIMEOUT)),
            Duration.of(context.get(POLL_INTERVAL), ChronoUnit.MICROS));
    context.log().info(context.rank().self() + " uses " + provider);
    return Offer.of(
        new OfiModule(context, requireNonNull(library), provider, settings),
        context.get(EXCLUSIVITY));
  }
}
