package mpi;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;

/** The attribute keys of one kind of object. No number is ever used twice, or for two kinds. */
final class Keyvals<T> {
  /** Smaller numbers are left to the predefined keys, such as TAG_UB. */
  private static final int FIRST = 16;

  private static final AtomicInteger NEXT = new AtomicInteger(FIRST);

  /** A key without callbacks keeps its values serialised, as Open MPI's bindings did. */
  record Key<T>(
      int number, boolean serialises, AttributeCopier<T> copier, AttributeDeleter<T> deleter) {}

  private final String kind;
  private final Map<Integer, Key<T>> keys = new ConcurrentHashMap<>();

  /** The kind is for messages: "datatype". */
  Keyvals(String kind) {
    this.kind = kind;
  }

  int create() {
    return add(true, (_, _, value) -> value, (_, _, _) -> {});
  }

  int create(AttributeCopier<T> copier, AttributeDeleter<T> deleter) {
    return add(false, Objects.requireNonNull(copier), Objects.requireNonNull(deleter));
  }

  /** Attributes that are already set keep their callbacks. */
  void free(int keyval) {
    keys.remove(find(keyval).number());
  }

  Key<T> find(int keyval) {
    Key<T> key = keys.get(keyval);
    if (key == null) {
      String why =
          keyval >= 0 && keyval < FIRST
              ? " is predefined"
              : " was freed, or was not created for a " + kind;
      throw new MpiError(ErrorClass.KEYVAL, "the key " + keyval + why);
    }
    return key;
  }

  private int add(boolean serialises, AttributeCopier<T> copier, AttributeDeleter<T> deleter) {
    int number = NEXT.getAndIncrement();
    keys.put(number, new Key<>(number, serialises, copier, deleter));
    return number;
  }
}
