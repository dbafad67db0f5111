package org.jmca.coll.check;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jmca.spi.coll.Blocks;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.datatype.Contents;
import org.jmca.support.CallSite;
import org.jspecify.annotations.Nullable;

/**
 * What one member says of its call.
 *
 * <pre>
 * | collective: 1 | form: 1 | root: 4 | op: UTF | is the user's: 1 | origin: UTF |
 * | sends | receives | counts |        each a flag, and then its contents if it is set
 * </pre>
 *
 * @param op empty if this member reduces nothing
 * @param sends one block of the input, or all of it in a reduceScatter
 * @param counts the whole list of a reduceScatter
 */
record CallDescription(
    Collective collective,
    Call.Form form,
    int root,
    String op,
    boolean userOp,
    String origin,
    @Nullable Contents sends,
    @Nullable Contents receives,
    @Nullable Contents counts) {
  /** Room for any description. */
  static final int MOST_BYTES = 2048;

  private static final int MOST_CHARS = 200;

  static CallDescription of(Call call, CallSite site) {
    boolean reduces = call.collective().reduces() && call.input().size() + call.output().size() > 0;
    boolean scatters = call.collective() == Collective.REDUCE_SCATTER;
    return new CallDescription(
        call.collective(),
        call.form(),
        call.root(),
        reduces ? cut(call.op().name()) : "",
        reduces && call.op().isUserCode(),
        cut(site.toString()),
        scatters ? whole(call.input()) : block(call.input(), 0),
        block(call.output(), 0),
        scatters ? counts(call.input()) : null);
  }

  /** The same call, as far as it concerns one partner. */
  CallDescription sending(Contents sent) {
    return new CallDescription(collective, form, root, op, userOp, origin, sent, null, null);
  }

  static @Nullable Contents block(Blocks blocks, int index) {
    return index < blocks.size() ? Contents.of(blocks.type(index), blocks.bytes(index)) : null;
  }

  /** All the blocks of a reduction, which have one type. */
  static Contents whole(Blocks blocks) {
    return Contents.of(blocks.type(0), blocks.totalBytes());
  }

  static CallDescription decode(byte[] bytes) {
    try (var in = new DataInputStream(new ByteArrayInputStream(bytes))) {
      return new CallDescription(
          Collective.values()[in.readByte()],
          Call.Form.values()[in.readByte()],
          in.readInt(),
          in.readUTF(),
          in.readBoolean(),
          in.readUTF(),
          in.readBoolean() ? Contents.read(in) : null,
          in.readBoolean() ? Contents.read(in) : null,
          in.readBoolean() ? Contents.read(in) : null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  byte[] encode() {
    var bytes = new ByteArrayOutputStream(128);
    try (var out = new DataOutputStream(bytes)) {
      out.writeByte(collective.ordinal());
      out.writeByte(form.ordinal());
      out.writeInt(root);
      out.writeUTF(op);
      out.writeBoolean(userOp);
      out.writeUTF(origin);
      for (Contents contents : Arrays.asList(sends, receives, counts)) {
        out.writeBoolean(contents != null);
        if (contents != null) {
          contents.write(out);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static Contents counts(Blocks blocks) {
    long[] counts = IntStream.range(0, blocks.size()).mapToLong(blocks::bytes).toArray();
    long[] shown = IntStream.range(0, blocks.size()).mapToLong(blocks::count).toArray();
    long hash = Arrays.stream(counts).reduce(0, (sum, count) -> sum * 0x9E3779B97F4A7C15L + count);
    return new Contents(blocks.totalBytes(), hash >>> 1, cut(Arrays.toString(shown)));
  }

  private static String cut(String text) {
    return text.length() <= MOST_CHARS ? text : text.substring(0, MOST_CHARS - 3) + "...";
  }
}
