package org.jmca.runtime.osgi;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jmca.base.Mca;
import org.jmca.base.ParamInfo;
import org.jmca.base.admin.ContainerConfiguration;
import org.jmca.base.admin.LiveConfiguration;
import org.jmca.base.container.ForeignContainer;
import org.jmca.base.container.ParamSources;
import org.jmca.runtime.Rank;
import org.jmca.runtime.RankOptions;
import org.jmca.runtime.RankParams;

/** The parameters of a container's ranks: the process's, Configuration Admin's, and the shell's. */
final class ContainerParams {
  private final ForeignContainer container;
  private final ContainerConfiguration configuration;
  private final Map<String, String> remembered = new ConcurrentHashMap<>();

  ContainerParams(ForeignContainer container, ContainerConfiguration configuration) {
    this.container = container;
    this.configuration = configuration;
  }

  /** Has the ranks that start from now on take this value. */
  void remember(String name, String value) {
    remembered.put(name.toLowerCase(Locale.ROOT), value);
  }

  /**
   * An MCA with the components and parameters that the next rank would have. It gives no warning.
   */
  Mca probe() {
    return container.newMca(sources(configuration.read()), (_, _) -> {});
  }

  /**
   * Starts a rank. What {@code follower} gets carries the configuration's later changes into it.
   */
  Rank startRank(Consumer<Runnable> follower) {
    Map<String, String> configured = configuration.read();
    Rank rank =
        Rank.start(new RankOptions(container, sources(configured), System.getenv(), null, false));
    LiveConfiguration live =
        new LiveConfiguration(
            configured,
            () -> params(rank),
            param -> container.valueOf(param, ParamSources.ofProcess()),
            (name, value) -> {
              var _ = rank.swaps().set(name, value);
              remembered.remove(name);
            },
            rank.mca().context("mpi").log());
    follower.accept(() -> live.follow(configuration));
    return rank;
  }

  static List<ParamInfo> params(Rank rank) {
    RankParams.FRAMEWORKS.forEach(
        rank.mca()::register); // A rank puts some off until it needs them.
    return rank.mca().params();
  }

  private ParamSources sources(Map<String, String> configured) {
    ParamSources sources = ParamSources.ofProcess().withConfiguration(configured);
    for (Map.Entry<String, String> set : remembered.entrySet()) {
      sources = sources.with(set.getKey(), set.getValue());
    }
    return sources;
  }
}
