package org.jmca.base.lifecycle;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jmca.base.Counter;
import org.jmca.base.CounterInfo;
import org.jmca.base.Scope;
import org.jmca.base.param.Prefix;

/** One rank's counters and gauges. Gauges of one name, such as one for each module, add up. */
final class Meters {
  private record Meter(
      String name,
      Prefix prefix,
      String help,
      boolean gauge,
      Counter counter,
      Set<LongSupplier> parts) {}

  private final Map<String, Meter> meters = new LinkedHashMap<>();

  Counter counter(Prefix prefix, String name, String help) {
    return meter(prefix, name, help, false).counter();
  }

  void gauge(Prefix prefix, String name, String help, Scope scope, LongSupplier value) {
    Set<LongSupplier> parts = meter(prefix, name, help, true).parts();
    LongSupplier part = () -> scope.isOpen() ? value.getAsLong() : 0;
    synchronized (parts) {
      parts.add(part);
    }
    scope.onClose(
        () -> {
          synchronized (parts) {
            parts.remove(part);
          }
        });
  }

  private synchronized Meter meter(Prefix prefix, String name, String help, boolean gauge) {
    return meters.computeIfAbsent(
        prefix.qualify(name),
        full -> new Meter(full, prefix, help, gauge, new Counter(), new LinkedHashSet<>()));
  }

  List<CounterInfo> list() {
    List<Meter> all;
    synchronized (this) {
      all = new ArrayList<>(meters.values());
    }
    List<CounterInfo> infos = new ArrayList<>();
    for (Meter meter : all) {
      Set<LongSupplier> parts = meter.parts();
      List<LongSupplier> current;
      synchronized (parts) {
        current = new ArrayList<>(parts);
      }
      long value = meter.counter().get();
      for (LongSupplier part : current) {
        value += part.getAsLong();
      }
      Prefix prefix = meter.prefix();
      infos.add(
          new CounterInfo(
              meter.name(),
              prefix.framework(),
              prefix.component(),
              meter.gauge(),
              value,
              meter.help()));
    }
    return infos;
  }
}
