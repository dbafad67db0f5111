package org.jmca.runtime.objects;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jmca.runtime.request.HeapBytes;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.Memory;
import org.jmca.spi.pml.ReceiveRequest;
import org.jspecify.annotations.Nullable;

/**
 * Java serialisation to and from memory of any length, under the JVM's deserialisation filter. A
 * {@link PlainObject} is spared both.
 */
public final class ObjectCodec {
  private ObjectCodec() {}

  /** The result is never empty. */
  public static MemorySegment encode(@Nullable Object value) {
    PlainObject plain = PlainObject.of(value);
    if (plain != null) {
      long length = Memory.byteSize(plain.elements());
      MemorySegment bytes = HeapBytes.allocate(Long.BYTES + length);
      Memory.putLong(bytes, 0, plain.signature());
      Memory.copy(plain.elements(), 0, bytes, Long.BYTES, length);
      return bytes;
    }
    Sink sink = new Sink();
    try (ObjectOutputStream out = new ObjectOutputStream(sink)) {
      out.writeObject(value);
    } catch (IOException e) {
      throw new MpiError(ErrorClass.ARG, "the object cannot be serialised: " + e, e);
    } catch (StackOverflowError _) {
      throw tooDeep(ErrorClass.ARG);
    }
    return sink.written();
  }

  /** Decodes with the classes of the application that is calling. */
  public static @Nullable Object decode(MemorySegment bytes) {
    return decode(bytes, null);
  }

  /** The loaders of the application that is calling, for decoding on another thread. */
  public static List<ClassLoader> callersLoaders() {
    return ApplicationInput.callersLoaders();
  }

  /** What a receive has got that {@link PlainObject#allocate} has made room for. */
  public static @Nullable Object decode(
      ReceiveRequest request, @Nullable List<ClassLoader> loaders) {
    return PlainObject.isPlain(request.matchedSignature())
        ? new PlainObject(request.matchedSignature(), request.base()).value()
        : decode(ObjectTransfers.contents(request), loaders);
  }

  /** With no loaders, it takes those of the application that is calling. */
  public static @Nullable Object decode(MemorySegment bytes, @Nullable List<ClassLoader> loaders) {
    long length = bytes.byteSize() - Long.BYTES;
    long signature = length < 0 ? 0 : Memory.getLong(bytes, 0);
    Object elements = PlainObject.allocate(length, signature);
    if (elements != null) {
      Memory.copy(bytes, Long.BYTES, elements, 0, length);
      return new PlainObject(signature, elements).value();
    }
    try (ObjectInputStream in = new ApplicationInput(new Source(bytes), loaders)) {
      return in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new MpiError(
          ErrorClass.TYPE,
          "a message of " + bytes.byteSize() + " bytes cannot be read as an object: " + e,
          e);
    } catch (StackOverflowError _) {
      throw tooDeep(ErrorClass.TYPE);
    }
  }

  private static MpiError tooDeep(ErrorClass errorClass) {
    return new MpiError(
        errorClass, "the object is nested too deeply for this thread's stack; raise -Xss");
  }

  private static final class Sink extends OutputStream {
    private static final int FIRST_BYTES = 256;

    private MemorySegment memory = HeapBytes.allocate(FIRST_BYTES);
    private long length;

    @Override
    public void write(int value) {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] from, int offset, int count) {
      if (length + count > memory.byteSize()) {
        memory = HeapBytes.allocate(length + Math.max(count, length / 2)).copyFrom(written());
      }
      MemorySegment.copy(from, offset, memory, JAVA_BYTE, length, count);
      length += count;
    }

    private MemorySegment written() {
      return memory.asSlice(0, length);
    }
  }

  private static final class Source extends InputStream {
    private final MemorySegment memory;
    private long position;

    Source(MemorySegment memory) {
      this.memory = memory;
    }

    @Override
    public int read() {
      return available() == 0 ? -1 : Byte.toUnsignedInt(memory.get(JAVA_BYTE, position++));
    }

    @Override
    public int read(byte[] to, int offset, int most) {
      int count = Math.min(most, available());
      MemorySegment.copy(memory, JAVA_BYTE, position, to, offset, count);
      position += count;
      return count == 0 && most > 0 ? -1 : count;
    }

    @Override
    public int available() {
      return (int) Math.min(memory.byteSize() - position, Integer.MAX_VALUE);
    }
  }
}
