package mpi;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * Hints, as pairs of strings in the order in which their keys were first set.
 *
 * <p>Errors go to the handler of {@code MPI.COMM_WORLD}. In every method, an object that is null or
 * freed is {@code ERR_INFO}, and a key that is empty or longer than {@code MPI.MAX_INFO_KEY} is
 * {@code ERR_INFO_KEY}.
 */
public final class Info implements Freeable, Cloneable {
  private final boolean predefined;
  private final Map<String, String> pairs = Collections.synchronizedMap(new LinkedHashMap<>());
  private volatile boolean isNull;

  /**
   * Makes an empty object.
   *
   * @throws MPIException if MPI is not active
   */
  public Info() throws MPIException {
    this(false, false);
    MPI.check();
  }

  private Info(boolean predefined, boolean isNull) {
    this.predefined = predefined;
    this.isNull = isNull;
  }

  static Info none() {
    return new Info(true, true);
  }

  static Info environment() {
    return new Info(true, false);
  }

  static Info of(Map<String, String> hints) {
    Info info = new Info(false, false);
    info.fill(hints);
    return info;
  }

  /**
   * Adds a pair, or changes a key's value.
   *
   * @throws MPIException {@code ERR_INFO_VALUE} if it is longer than {@code MPI.MAX_INFO_VAL}
   */
  public void set(String key, String value) throws MPIException {
    Local.run(
        () -> {
          if (value.length() > MPI.MAX_INFO_VAL) {
            throw new MpiError(
                ErrorClass.INFO_VALUE,
                "the value of '%s' has %d characters; the limit is %d"
                    .formatted(key, value.length(), MPI.MAX_INFO_VAL));
          }
          live().put(checked(key), value);
        });
  }

  /** A key's value, or null if it is not set. */
  public @Nullable String get(String key) throws MPIException {
    return Local.<@Nullable String>get(() -> live().get(checked(key)));
  }

  /**
   * Removes a pair.
   *
   * @throws MPIException {@code ERR_INFO_NOKEY} if the key is not set
   */
  public void delete(String key) throws MPIException {
    Local.run(
        () -> {
          if (live().remove(checked(key)) == null) {
            throw new MpiError(ErrorClass.INFO_NOKEY, "the key '" + key + "' is not set");
          }
        });
  }

  /** The number of pairs. */
  public int size() throws MPIException {
    return Local.get(() -> live().size());
  }

  /**
   * The key of a pair, counting from 0.
   *
   * @throws MPIException {@code ERR_ARG} if there is no such pair
   */
  public String getKey(int i) throws MPIException {
    return Local.get(
        () -> {
          List<String> keys = List.copyOf(live().keySet());
          if (i < 0 || i >= keys.size()) {
            throw new MpiError(ErrorClass.ARG, "there is no key " + i + " among " + keys.size());
          }
          return keys.get(i);
        });
  }

  /** Makes an independent copy. */
  public Info dup() throws MPIException {
    return Local.get(
        () -> {
          live();
          return of(hints());
        });
  }

  /** As {@link #dup}, with an {@link MPIException} wrapped in a {@link RuntimeException}. */
  @Override
  public Info clone() {
    try {
      return dup();
    } catch (MPIException e) {
      throw new RuntimeException(e.getMessage(), e);
    }
  }

  /**
   * Makes this object null.
   *
   * @throws MPIException {@code ERR_INFO} if it is predefined
   */
  @Override
  public void free() throws MPIException {
    Local.run(
        () -> {
          live();
          if (predefined) {
            throw new MpiError(ErrorClass.INFO, "MPI.INFO_ENV is predefined and cannot be freed");
          }
          isNull = true;
        });
  }

  /** As {@link #free}, but does nothing the second time. */
  @Override
  public void close() throws MPIException {
    if (!isNull) {
      free();
    }
  }

  /** Whether this is {@code MPI.INFO_NULL} or has been freed. */
  public boolean isNull() {
    return isNull;
  }

  /** Replaces the pairs with the library's own, which no limit applies to. */
  void fill(Map<String, String> hints) {
    pairs.clear();
    pairs.putAll(hints);
  }

  /** A copy of the pairs, and none for {@code INFO_NULL}; an {@code MpiError} once freed. */
  Map<String, String> hints() {
    synchronized (pairs) {
      return new LinkedHashMap<>(predefined ? pairs : live());
    }
  }

  private Map<String, String> live() {
    if (isNull) {
      throw new MpiError(
          ErrorClass.INFO,
          predefined ? "the info object is INFO_NULL" : "the info object was freed");
    }
    return pairs;
  }

  private static String checked(String key) {
    if (key.isEmpty() || key.length() > MPI.MAX_INFO_KEY) {
      throw new MpiError(
          ErrorClass.INFO_KEY,
          "the key '%s' has %d characters, not 1 to %d"
              .formatted(key, key.length(), MPI.MAX_INFO_KEY));
    }
    return key;
  }
}
