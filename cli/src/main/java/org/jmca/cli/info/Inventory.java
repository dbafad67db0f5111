package org.jmca.cli.info;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jmca.base.Candidate;
import org.jmca.base.Component;
import org.jmca.base.ComponentState;
import org.jmca.base.CounterInfo;
import org.jmca.base.Framework;
import org.jmca.base.Identity;
import org.jmca.base.Instance;
import org.jmca.base.Mca;
import org.jmca.base.ParamInfo;
import org.jmca.base.container.Container;
import org.jmca.base.container.ParamSources;
import org.jmca.runtime.RankParams;

/** What a rank would find, short of making any module. Everything is sorted by name. */
record Inventory(List<Found> components, List<ParamInfo> params, List<CounterInfo> counters) {
  /** {@code findings} are what it finds on this host if it is opened. */
  record Found(Identity identity, ComponentState state, String reason, String findings) {
    boolean isUsable() {
      return state == ComponentState.OPEN;
    }
  }

  static Inventory take(ParamSources sources) {
    Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
    try (Container container = Container.embedded(sources, temporary);
        Mca mca = container.newMca(sources)) {
      RankParams.register(mca.context("mpi"));

      List<Framework<?>> frameworks = container.frameworks(mca.context("mca").log());
      frameworks.forEach(mca::register);
      // Before opening, which takes away the parameters of a component that cannot work here.
      List<ParamInfo> params = new ArrayList<>(mca.params());
      List<CounterInfo> counters = new ArrayList<>(mca.counters());
      mca.reportParamMistakes();
      frameworks.forEach(mca::open);
      List<Found> found = new ArrayList<>();
      for (Framework<?> framework : frameworks) {
        for (Instance<?> instance : mca.register(framework)) {
          String name = instance.identity().name();
          String findings = findingsOf(instance);
          if (instance.state() == ComponentState.SKIPPED
              && framework.onRequest().contains(name)
              && !instance.reason().startsWith("not available")) {
            try (Mca asking =
                container.newMca(sources.with(framework.name(), name), (_, _) -> {})) {
              findings = tryOut(asking, framework, name, params);
            }
          }
          found.add(new Found(instance.identity(), instance.state(), instance.reason(), findings));
        }
      }
      params.sort(Comparator.comparing(ParamInfo::name));
      counters.sort(Comparator.comparing(CounterInfo::name));
      List<String> known = frameworks.stream().map(Framework::name).toList();
      for (Candidate candidate : container.candidates()) {
        if (!known.contains(candidate.identity().framework())) {
          found.add(
              new Found(
                  candidate.identity(),
                  ComponentState.FAILED,
                  "no bundle declares its framework with @McaFramework",
                  ""));
        }
      }
      found.sort(Comparator.comparing(component -> component.identity().toString()));
      return new Inventory(found, params, counters);
    }
  }

  /**
   * Opens a component that waits to be asked for, adds its parameters, and returns its findings.
   */
  private static String tryOut(
      Mca asking, Framework<?> framework, String name, List<ParamInfo> params) {
    Instance<?> instance =
        asking.register(framework).stream()
            .filter(one -> one.identity().name().equals(name))
            .findFirst()
            .orElseThrow();
    Set<String> known = params.stream().map(ParamInfo::name).collect(Collectors.toSet());
    asking.params().stream().filter(param -> !known.contains(param.name())).forEach(params::add);
    var _ = asking.open(framework);
    return instance.state() == ComponentState.OPEN ? findingsOf(instance) : instance.reason();
  }

  private static String findingsOf(Instance<?> instance) {
    return instance.state() == ComponentState.OPEN && instance.component() instanceof Component open
        ? open.findings()
        : "";
  }
}
