package org.jmca.runtime.swap;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jmca.base.Candidate;
import org.jmca.base.ComponentState;
import org.jmca.base.Components;
import org.jmca.base.Decision;
import org.jmca.base.Identity;
import org.jmca.base.Instance;
import org.jmca.base.Selection;
import org.jmca.runtime.coll.CollSelector;
import org.jmca.runtime.coll.Table;
import org.jmca.runtime.coll.TableSwitch;
import org.jmca.runtime.control.Nothing;
import org.jmca.runtime.control.Topic;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.route.PeerRoute;
import org.jmca.runtime.route.Router;
import org.jmca.spi.btl.BtlComponent;
import org.jmca.spi.coll.CollComponent;
import org.jmca.spi.coll.Collective;
import org.jmca.support.launch.RankSet;
import org.jspecify.annotations.Nullable;

/** One rank's rows of {@code jmca ctl list}. Each begins with the name of its section. */
final class Inventory {
  /** The cells of each row. */
  record Rows(List<List<String>> all) {}

  static final Topic<Nothing, Rows> TOPIC = new Topic<>("swap.list", Nothing.class, Rows.class);
  static final String COMPONENTS = "Components";
  static final String PEERS = "Peers";
  static final String COMMUNICATORS = "Communicators";
  static final String OTHERS = "Other selections";

  private final Set<List<String>> rows = new LinkedHashSet<>();

  private Inventory() {}

  static Rows take(
      List<Components<?>> frameworks,
      List<Candidate> installed,
      Router router,
      ProgressEngine progress,
      CollSelector selector) {
    Inventory inventory = new Inventory();

    for (Components<?> framework : frameworks) {
      inventory.addComponents(framework, installed);
      // These two have sections of their own.
      if (framework.framework() != BtlComponent.FRAMEWORK
          && framework.framework() != CollComponent.FRAMEWORK) {
        framework.selections().forEach(inventory::addSelection);
      }
    }
    inventory.addRoutes(router, progress);
    selector.communicators().stream()
        .sorted(Comparator.comparingLong(comm -> comm.comm().id()))
        .forEach(inventory::addCommunicator);
    return new Rows(List.copyOf(inventory.rows));
  }

  private void addComponents(Components<?> framework, List<Candidate> installed) {
    // Of a bundle that was started and stopped several times, only the last instance counts.
    Map<Candidate, Instance<?>> closed = new HashMap<>();
    framework.instances().forEach(instance -> closed.put(instance.candidate(), instance));
    for (Instance<?> instance : framework.instances()) {
      ComponentState state = instance.state();
      Candidate candidate = instance.candidate();
      if (state.isFinal()
          && !(instance.equals(closed.get(candidate)) && installed.contains(candidate))) {
        continue;
      }
      Identity identity = instance.identity();
      add(
          COMPONENTS,
          identity.toString(),
          identity.version(),
          state == ComponentState.CLOSED ? "stopped" : state.name().toLowerCase(Locale.ROOT),
          state == ComponentState.OPEN ? "from " + candidate.origin() : instance.reason());
    }
    for (Candidate idle : installed) {
      Identity identity = idle.identity();
      if (identity.framework().equals(framework.framework().name())
          && !closed.containsKey(idle)
          && rows.stream()
              .noneMatch(
                  row ->
                      row.getFirst().equals(COMPONENTS)
                          && row.get(1).equals(identity.toString()))) {
        add(
            COMPONENTS,
            identity.toString(),
            identity.version(),
            "stopped",
            "installed from " + idle.origin());
      }
    }
  }

  private void addRoutes(Router router, ProgressEngine progress) {
    Map<List<String>, RankSet> peers = new LinkedHashMap<>();
    Map<PeerRoute, PeerRoute.@Nullable Connection> routes = new HashMap<>();
    progress.runFirst(
        () -> router.routes().forEach(route -> routes.put(route, route.connection())));
    routes.forEach(
        (route, connection) -> {
          if (connection == null) {
            return;
          }
          String transport = named(connection.transport().instance().identity());
          if (route.peer().self() || !route.peer().sameJob()) {
            String peer = route.peer().self() ? "itself" : route.peer().toString();
            add(PEERS, "to " + peer, transport, connection.reason());
          } else {
            peers
                .computeIfAbsent(List.of(transport, connection.reason()), _ -> new RankSet())
                .add(route.peer().id().rank());
          }
        });
    peers.forEach((way, ranks) -> add(PEERS, "to " + ranks, way.getFirst(), way.getLast()));
  }

  private void addCommunicator(TableSwitch comm) {
    String name = comm.comm().toString();
    List<Table> tables = comm.tables();
    if (tables.isEmpty()) {
      add(COMMUNICATORS, name, "-", "it chooses at its first collective");
    }
    for (int i = 0; i < tables.size(); i++) {
      Table table = tables.get(i);
      boolean draining = i < tables.size() - 1;
      for (Decision decision : table.selection().decisions()) {
        String why = decision.reason();
        if (decision.chosen()) {
          why = (draining ? "draining; " : "") + why + "; " + served(table, decision.component());
        }
        if (decision.chosen() || !draining) {
          add(COMMUNICATORS, name, named(decision.component()), why);
        }
      }
    }
  }

  private static String served(Table table, Identity component) {
    List<String> functions = new ArrayList<>();
    for (Collective function : Collective.values()) {
      if (table.providers(function).indexOf(component.name()) == 0) {
        functions.add(function.name().toLowerCase(Locale.ROOT));
      }
    }
    if (component.equals(table.agreeing())) {
      functions.add("agree");
    }
    return functions.isEmpty() ? "in reserve" : "first for " + String.join(", ", functions);
  }

  private void addSelection(Selection<?> selection) {
    for (Decision decision : selection.decisions()) {
      add(OTHERS, selection.subject(), named(decision.component()), decision.reason());
    }
  }

  private static String named(Identity component) {
    return component + " " + component.version();
  }

  private void add(String... cells) {
    rows.add(List.of(cells));
  }
}
