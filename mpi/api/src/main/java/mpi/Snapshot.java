package mpi;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A value as it was once, serialised. It remembers its classes, so it needs no class loader. */
final class Snapshot {
  private final byte[] bytes;
  private final Map<String, Class<?>> classes;

  private Snapshot(byte[] bytes, Map<String, Class<?>> classes) {
    this.bytes = bytes;
    this.classes = classes;
  }

  static Snapshot of(@Nullable Object value) throws MPIException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Map<String, Class<?>> classes = new HashMap<>();
    try (ObjectOutputStream out =
        new ObjectOutputStream(bytes) {
          @Override
          protected void annotateClass(Class<?> type) {
            classes.put(type.getName(), type);
          }
        }) {
      out.writeObject(value);
    } catch (IOException e) {
      throw new MPIException(e);
    }
    return new Snapshot(bytes.toByteArray(), classes);
  }

  /** A new copy of the value. */
  @Nullable Object restore() throws MPIException {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes)) {
          @Override
          protected Class<?> resolveClass(ObjectStreamClass description)
              throws IOException, ClassNotFoundException {
            Class<?> known = classes.get(description.getName());
            return known == null ? super.resolveClass(description) : known;
          }
        }) {
      return in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new MPIException(e);
    }
  }
}
