package mpi;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * The attributes of one communicator, datatype or window. Any thread may use it, and callbacks run
 * with no lock held. A bad key is an {@code MpiError}; a callback's exception passes through.
 */
final class Attributes<T> {
  private record Attribute<T>(Keyvals.Key<T> key, @Nullable Object value) {}

  private final Keyvals<T> keyvals;
  private final SequencedMap<Integer, Attribute<T>> byKey = new LinkedHashMap<>();

  Attributes(Keyvals<T> keyvals) {
    this.keyvals = keyvals;
  }

  void set(T owner, int keyval, @Nullable Object value) throws MPIException {
    Keyvals.Key<T> key = keyvals.find(keyval);
    Object kept = key.serialises() ? Snapshot.of(value) : value;
    delete(owner, keyval);
    put(new Attribute<>(key, kept));
  }

  @Nullable Object get(int keyval) throws MPIException {
    Attribute<T> attribute = find(keyval);
    Object kept = attribute == null ? null : attribute.value();
    return kept instanceof Snapshot snapshot ? snapshot.restore() : kept;
  }

  void delete(T owner, int keyval) throws MPIException {
    Attribute<T> attribute = find(keyval);
    if (attribute != null) {
      remove(owner, attribute);
    }
  }

  /**
   * Gives a duplicate what the copy callbacks allow. If one fails, the copies made so far are
   * deleted again.
   */
  void copyTo(T owner, T duplicate, Attributes<T> target) throws MPIException {
    try {
      for (Attribute<T> attribute : all()) {
        Keyvals.Key<T> key = attribute.key();
        Object copy = key.copier().copy(owner, key.number(), attribute.value());
        if (copy != null) {
          target.put(new Attribute<>(key, copy));
        }
      }
    } catch (MPIException | RuntimeException failure) {
      try {
        target.clear(duplicate);
      } catch (MPIException | RuntimeException also) {
        if (also != failure) {
          failure.addSuppressed(also);
        }
      }
      throw failure;
    }
  }

  /** Deletes every attribute, the newest first, before the owner is freed. */
  void clear(T owner) throws MPIException {
    for (Attribute<T> last = newest(); last != null; last = newest()) {
      remove(owner, last);
    }
  }

  /** Taken out first, so that the callback runs once even if threads race or it calls back. */
  private void remove(T owner, Attribute<T> attribute) throws MPIException {
    Keyvals.Key<T> key = attribute.key();
    if (take(key.number(), attribute)) {
      try {
        key.deleter().delete(owner, key.number(), attribute.value());
      } catch (MPIException | RuntimeException failure) {
        put(attribute);
        throw failure;
      }
    }
  }

  /** An attribute outlives its key, so only a key with no attribute here must be valid. */
  private synchronized @Nullable Attribute<T> find(int keyval) {
    Attribute<T> attribute = byKey.get(keyval);
    if (attribute == null) {
      keyvals.find(keyval);
    }
    return attribute;
  }

  private synchronized void put(Attribute<T> attribute) {
    byKey.put(attribute.key().number(), attribute);
  }

  private synchronized boolean take(int keyval, Attribute<T> attribute) {
    return byKey.get(keyval) == attribute && byKey.remove(keyval) != null;
  }

  private synchronized List<Attribute<T>> all() {
    return List.copyOf(byKey.values());
  }

  private synchronized @Nullable Attribute<T> newest() {
    return byKey.isEmpty() ? null : byKey.lastEntry().getValue();
  }
}
