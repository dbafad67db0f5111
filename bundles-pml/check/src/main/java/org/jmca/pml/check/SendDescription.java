package org.jmca.pml.check;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jmca.spi.datatype.Contents;
import org.jmca.spi.pml.Envelope;
import org.jmca.spi.pml.SendRequest;
import org.jmca.support.CallSite;

/**
 * What a sender says about a message, ahead of it. Fragments begin with a {@link Signal}:
 *
 * <pre>
 * PART, LAST_PART | the next bytes of a note ...
 * any other       |
 *
 * a note: | communicator: 8 | source: 4 | tag: 4 | ready: 1 | contents | origin: UTF |
 * </pre>
 *
 * @param origin the call and its line; empty for a message that was sent unchecked
 */
record SendDescription(Address address, boolean ready, Contents contents, String origin) {
  /** The first byte of a fragment. */
  enum Signal {
    PART,
    LAST_PART,
    /** All my earlier messages have arrived, and each later one has a note. */
    START,
    /** My notes no longer line up with my messages. */
    STOP,
    /** I have missed your start. */
    START_AGAIN
  }

  /** Messages to one address are received in the order that they were sent. */
  record Address(long communicator, int source, int tag) {
    static Address of(Envelope envelope) {
      return new Address(envelope.communicator(), envelope.source(), envelope.tag());
    }
  }

  static SendDescription of(SendRequest send, CallSite site) {
    return new SendDescription(
        new Address(send.comm().id(), send.comm().rank(), send.tag()),
        send.mode() == SendRequest.Mode.READY,
        Contents.of(send.type(), send.bytes()),
        site.toString());
  }

  /** Stands for a message that came with no note. */
  static SendDescription blank(Envelope envelope) {
    long bytes = envelope.bytes();
    return new SendDescription(
        Address.of(envelope), false, new Contents(bytes, Contents.UNTYPED, bytes + " bytes"), "");
  }

  static SendDescription decode(byte[] bytes) {
    try (var in = new DataInputStream(new ByteArrayInputStream(bytes))) {
      Address address = new Address(in.readLong(), in.readInt(), in.readInt());
      return new SendDescription(address, in.readBoolean(), Contents.read(in), in.readUTF());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  byte[] encode() {
    var bytes = new ByteArrayOutputStream(128);
    try (var out = new DataOutputStream(bytes)) {
      out.writeLong(address.communicator());
      out.writeInt(address.source());
      out.writeInt(address.tag());
      out.writeBoolean(ready);
      contents.write(out);
      out.writeUTF(origin);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Such as {@code 3 INT with tag 7 in send at A.java:9}. */
  @Override
  public String toString() {
    return contents + " with tag " + address.tag() + (origin.isEmpty() ? "" : " in " + origin);
  }
}
