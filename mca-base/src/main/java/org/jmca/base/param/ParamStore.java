package org.jmca.base.param;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jmca.base.McaException;
import org.jmca.base.Param;
import org.jmca.base.ParamInfo;
import org.jmca.base.Scope;
import org.jmca.base.Write;
import org.jspecify.annotations.Nullable;

/** One rank's parameters. A run-time write outlives its owner, so a successor inherits it. */
public final class ParamStore {
  /** Only text outlives the slots, so nothing here keeps a closed component's classes. */
  private static final class Variable {
    final List<Slot<?>> slots = new ArrayList<>(1);
    @Nullable Assignment written;
  }

  private final Assignments assignments;
  private final Map<String, Variable> variables = new LinkedHashMap<>();
  private final Map<String, Variable> byAnyName = new HashMap<>();

  public ParamStore(Assignments assignments) {
    this.assignments = assignments;
  }

  /** Resolves the parameter, and lists it until the scope closes. */
  public <T> Slot<T> register(Param<T> param, Prefix prefix, Scope scope) {
    List<String> shortNames = new ArrayList<>();
    shortNames.add(param.name());
    shortNames.addAll(param.synonyms());

    List<String> names = prefix.spell(shortNames, param.isGlobal());
    Assignment initial = assignments.strongest(names);
    Variable variable;
    Slot<T> slot;
    synchronized (this) {
      variable = variables.computeIfAbsent(names.getFirst(), _ -> new Variable());
      for (String name : names) {
        byAnyName.putIfAbsent(name, variable);
      }
      slot =
          new Slot<>(param, prefix, names, variable.written != null ? variable.written : initial);
      variable.slots.add(slot);
    }
    scope.onClose(
        () -> {
          synchronized (this) {
            variable.slots.remove(slot);
          }
        });
    return slot;
  }

  /** The parameters that have an owner now, as the newest owner declares them. */
  public synchronized List<ParamInfo> list() {
    List<ParamInfo> infos = new ArrayList<>();
    for (Variable variable : variables.values()) {
      if (!variable.slots.isEmpty()) {
        infos.add(variable.slots.getLast().info());
      }
    }
    return infos;
  }

  /** Checks a write, and returns what makes it. A listener's failure goes to the last argument. */
  public synchronized Write prepareWrite(String name, String value, Consumer<String> warn) {
    Assignment write = new Assignment(name, value, Write.SOURCE, Assignment.Kind.OURS);
    Variable variable = byAnyName.get(Assignments.plainName(write.name()));
    if (variable == null) {
      throw new McaException(
          "there is no parameter " + name + NearestName.hint(write.name(), byAnyName.keySet()));
    }
    if (variable.slots.isEmpty()) {
      throw new McaException(name + " cannot be set, because its component is not open");
    }
    check(variable, write);
    return new CheckedWrite(variable.slots.getLast().name(), variable, write, warn);
  }

  private final class CheckedWrite implements Write {
    private final String name;
    private final Variable variable;
    private final Assignment write;
    private final Consumer<String> warn;
    private @Nullable Assignment replaced;

    CheckedWrite(String name, Variable variable, Assignment write, Consumer<String> warn) {
      this.name = name;
      this.variable = variable;
      this.write = write;
      this.warn = warn;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public void run() {
      List<Runnable> listeners;
      synchronized (ParamStore.this) {
        check(variable, write); // another version may have registered since
        replaced = variable.written;
        listeners = assign(variable, write);
      }
      tell(listeners);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // an equal write that came later stays
    public void undo() {
      List<Runnable> listeners;
      synchronized (ParamStore.this) {
        listeners = variable.written == write ? assign(variable, replaced) : List.of();
      }
      tell(listeners);
    }

    private void tell(List<Runnable> listeners) {
      for (Runnable listener : listeners) {
        try {
          listener.run();
        } catch (RuntimeException e) {
          warn.accept("the new value of " + name + " could not be applied: " + e);
        }
      }
    }
  }

  private static void check(Variable variable, Assignment write) {
    for (Slot<?> slot : variable.slots) {
      if (slot.isLocked()) {
        throw new McaException(slot.name() + " is locked by the override " + slot.source());
      }
      if (!slot.param().isSettable()) {
        throw new McaException(slot.name() + " is read-only: it can only be set before the start");
      }
      Assignments.parse(slot.param(), write);
    }
  }

  private List<Runnable> assign(Variable variable, @Nullable Assignment write) {
    variable.written = write;
    List<Runnable> listeners = new ArrayList<>();
    for (Slot<?> slot : variable.slots) {
      listeners.addAll(slot.assign(write != null ? write : assignments.strongest(slot.names())));
    }
    return listeners;
  }

  /** Whether this name is set, or one that begins with it and an underscore. */
  public boolean isAnySet(String word) {
    for (Assignment set : assignments.all()) {
      if (Assignments.plainName(set.name()).startsWith(word + "_")) {
        return true;
      }
    }
    return assignments.strongest(List.of(word)) != null;
  }

  public Assignments assignments() {
    return assignments;
  }

  synchronized Set<String> knownNames() {
    return Set.copyOf(byAnyName.keySet());
  }

  synchronized @Nullable Slot<?> slot(String name) {
    Variable variable = byAnyName.get(name);
    return variable == null || variable.slots.isEmpty() ? null : variable.slots.getLast();
  }
}
