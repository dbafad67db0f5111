package org.jmca.base.admin;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jmca.base.Log;
import org.jmca.base.ParamInfo;
import org.jmca.base.param.NearestName;

/** Carries the changes of a {@link ContainerConfiguration} into one running host. */
public final class LiveConfiguration {
  private final Supplier<List<ParamInfo>> params;
  private final Function<ParamInfo, String> unconfigured;
  private final BiConsumer<String, String> write;
  private final Log log;
  private final Map<String, String> followed;
  private final Set<String> unknown = new HashSet<>();
  private final AtomicInteger waiting = new AtomicInteger();

  /**
   * @param initial the values that the host started with
   * @param unconfigured gives the value that a parameter has from the other sources
   */
  public LiveConfiguration(
      Map<String, String> initial,
      Supplier<List<ParamInfo>> params,
      Function<ParamInfo, String> unconfigured,
      BiConsumer<String, String> write,
      Log log) {
    this.followed = new HashMap<>(initial);
    this.params = params;
    this.unconfigured = unconfigured;
    this.write = write;
    this.log = log;
  }

  /** A name that the host does not have yet is tried again at the next call. */
  public void follow(ContainerConfiguration configuration) {
    // A write may wait for a swap, so no thread waits for another: the one at work goes round
    // again.
    for (int calls = waiting.getAndIncrement() == 0 ? 1 : 0;
        calls > 0;
        calls = waiting.addAndGet(-calls)) {
      try {
        followOnce(configuration);
      } catch (RuntimeException failure) {
        log.warn("cannot follow the configuration " + ContainerConfiguration.PID + ": " + failure);
      }
    }
  }

  private void followOnce(ContainerConfiguration configuration) {
    Map<String, String> now = configuration.read();
    Set<String> changed = new TreeSet<>(now.keySet());
    changed.addAll(followed.keySet());
    changed.removeIf(name -> Objects.equals(now.get(name), followed.get(name)));
    List<ParamInfo> known = changed.isEmpty() ? List.of() : params.get();
    for (String name : changed) {
      String value = now.get(name);
      ParamInfo param =
          known.stream()
              .filter(one -> one.name().equals(name) || one.synonyms().contains(name))
              .findAny()
              .orElse(null);
      if (param != null) {
        change(param, value == null ? unconfigured.apply(param) : value);
      } else if (value != null) {
        reportUnknown(name, known);
        continue;
      }
      followed.compute(name, (_, _) -> value);
    }
  }

  private void change(ParamInfo param, String value) {
    String subject = "the configuration " + ContainerConfiguration.PID + " changes " + param.name();
    if (value.strip().equals(param.value())) {
      return;
    }
    if (!param.settable()) {
      log.warn(
          subject
              + ", which is not live: it keeps the value '"
              + param.value()
              + "' until the next start");
      return;
    }
    try {
      write.accept(param.name(), value);
    } catch (RuntimeException refused) {
      log.warn(subject + " in vain: " + refused.getMessage());
    }
  }

  /** Several hosts share the PID, so each speaks only of names under its own prefixes. */
  private void reportUnknown(String name, List<ParamInfo> known) {
    if (known.stream().anyMatch(param -> name.startsWith(param.framework() + "_"))
        && unknown.add(name)) {
      log.warn(
          "unknown parameter "
              + name
              + ", from Configuration Admin"
              + NearestName.hint(name, known.stream().map(ParamInfo::name).toList()));
    }
  }
}
