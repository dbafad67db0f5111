package org.jmca.spi.coll;

import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.Primitive;
import org.jmca.spi.datatype.Rows;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;

/**
 * The number that travels with a collective's data: all that its members must agree on, or else the
 * news that the call has failed. It is never 0.
 *
 * <pre>
 * bits  2           5          2      4           4         15     7          25
 *     | CALL      | function | form | operation | element | root | sequence | size |
 *     | FAILED    | the error's class (30 bits)       | the rank where it began (32) |
 *     | ABANDONED | the same                                                         |
 *     | MODULE    | a module's purpose                                               |
 * </pre>
 *
 * <p>A size below 16 MiB stands as it is, so that an error can name it, and any other is hashed. A
 * bcast has no operation, and an allReduce or a scan has no root: there those bits hash the
 * {@linkplain Rows#shapeOf shape} of a member's rows, and are 0 if it has none.
 */
public final class CallSignature {
  private static final long KIND = 3L << 62;
  private static final long MODULE = 0;
  private static final long CALL = 1L << 62;
  private static final long FAILED = 2L << 62;
  private static final long ABANDONED = 3L << 62;

  private static final int FUNCTION = 57;
  private static final int FORM = 55;
  private static final int OPERATION = 51;
  private static final int ELEMENT = 47;
  private static final int ROOT = 32;
  private static final int SEQUENCE = 25;
  private static final int ERROR_CLASS = 32;

  private static final long HASHED = 1L << (SEQUENCE - 1);
  private static final long MIXER = 0x9E3779B97F4A7C15L;
  private static final int USERS_OPERATION = 14;

  private CallSignature() {}

  /** The tag tells the call from those just before and after it. */
  static long of(Call call, int tag) {
    int root = call.root() == Communicator.ROOT ? call.rank() : call.root();
    long signature =
        of(call.collective(), root)
            | (long) call.form().ordinal() << FORM
            | (tag & 0x7FL) << SEQUENCE
            | size(call);
    signature |= shape(call, shapeBits(signature));
    return call.collective().reduces() ? signature | operation(call) : signature;
  }

  /** The same, of a call as a {@link BoundCollective} gets it. */
  public static long ofBound(
      Collective function, int root, int tag, int bytes, TypeMap type, Predefined op) {
    long signature = of(function, root) | (tag & 0x7FL) << SEQUENCE | bytes(bytes);
    return op == Predefined.NO_OP ? signature : signature | operation(op, type);
  }

  /** Of a call whose sizes may differ. The root is a rank in its own group. */
  public static long of(Collective function, int root) {
    return CALL | (long) function.ordinal() << FUNCTION | (root & 0x7FFFL) << ROOT;
  }

  static long ofModule(String purpose) {
    return MODULE | 1L << Integer.SIZE | Integer.toUnsignedLong(purpose.hashCode());
  }

  /** The news that the call has failed on a rank, which still takes all of its steps. */
  static long failed(ErrorClass errorClass, int rank) {
    return FAILED | (long) errorClass.ordinal() << ERROR_CLASS | rank;
  }

  /** The news that a rank has left the call, so that nobody may wait for it. */
  static long abandoned(long failed) {
    return failed | ABANDONED;
  }

  /** Whether it is the news of a failure, in the place of data. */
  static boolean isFailure(long signature) {
    return (signature & FAILED) != 0;
  }

  /** Whether a rank that gets this in the place of its own signature can go on with its steps. */
  static boolean keepsInStep(long theirs) {
    return (theirs & KIND) == FAILED;
  }

  /** Whether a message that no step has asked for yet shows that the call cannot end in order. */
  static boolean contradicts(long ours, long theirs) {
    return (theirs & KIND) == ABANDONED || ((theirs & KIND) == CALL && !agree(ours, theirs));
  }

  /** Whether data with their signature belongs to our call. Flat memory goes with any shape. */
  static boolean agree(long ours, long theirs) {
    if (ours == theirs) {
      return true;
    }
    long shape = shapeBits(ours);
    return ((ours ^ theirs) & ~shape) == 0 && ((ours & shape) == 0 || (theirs & shape) == 0);
  }

  /** The error of a rank that expected one signature and got another from a sender. */
  static MpiError explain(
      Collective function, Communicator comm, long ours, int sender, long theirs) {
    String call = "in " + function + " on " + comm + ", ";
    if (isFailure(theirs)) {
      return new MpiError(
          ErrorClass.values()[field(theirs, ERROR_CLASS, 30)],
          call + "the result depends on rank " + (int) theirs + ", where the call has failed");
    }
    long others = (ours ^ theirs) & ~shapeBits(ours);
    if (others == 0) {
      return new MpiError(
          ErrorClass.TRUNCATE,
          call + "ranks %d and %d have rows of different lengths".formatted(sender, comm.rank()));
    }
    int differing = 63 - Long.numberOfLeadingZeros(others);
    String detail;
    if ((ours & KIND) != CALL || (theirs & KIND) != CALL) {
      detail = "rank " + sender + " is in another collective, or has another root or size";
    } else if (differing >= SEQUENCE && differing < ROOT) {
      detail = "rank " + sender + " is out of step, since ranks disagreed about an earlier call";
    } else if (differing < SEQUENCE && ((ours | theirs) & HASHED) != 0) {
      detail = "ranks %d and %d disagree about the size".formatted(sender, comm.rank());
    } else {
      detail =
          "rank %d %s, but rank %d %s"
              .formatted(
                  sender, describe(theirs, differing), comm.rank(), describe(ours, differing));
    }
    return new MpiError(errorClass(differing), call + detail);
  }

  private static long shapeBits(long signature) {
    int function = (signature & KIND) == CALL ? field(signature, FUNCTION, 5) : -1;
    if (function == Collective.BCAST.ordinal()) {
      return 0xFFL << ELEMENT;
    }
    return function == Collective.ALLREDUCE.ordinal()
            || function == Collective.SCAN.ordinal()
            || function == Collective.EXSCAN.ordinal()
        ? 0x7FFFL << ROOT
        : 0;
  }

  private static long shape(Call call, long bits) {
    Blocks blocks = call.input().size() > 0 ? call.input() : call.output();
    long shape =
        bits == 0 || blocks.size() == 0
            ? 0
            : Rows.shapeOf(blocks.base(), blocks.bytes(0), blocks.type(0));
    int lowest = Long.numberOfTrailingZeros(bits);
    return shape == 0 ? 0 : (1 + shape % (bits >>> lowest)) << lowest;
  }

  private static ErrorClass errorClass(int bit) {
    if (bit >= FORM || (bit >= SEQUENCE && bit < ROOT)) {
      return ErrorClass.OTHER;
    }
    if (bit >= ELEMENT) {
      return bit >= OPERATION ? ErrorClass.OP : ErrorClass.TYPE;
    }
    return bit >= ROOT ? ErrorClass.ROOT : ErrorClass.TRUNCATE;
  }

  /** What the field that holds a bit says. */
  private static String describe(long signature, int bit) {
    if (bit >= FUNCTION) {
      return "is in " + Collective.values()[field(signature, FUNCTION, 5)];
    } else if (bit >= FORM) {
      return field(signature, FORM, 2) == 0 ? "has the blocking form" : "has a non-blocking form";
    } else if (bit >= OPERATION) {
      int op = field(signature, OPERATION, 4);
      String users = op == USERS_OPERATION ? "a commutative" : "a non-commutative";
      return "has " + (op < USERS_OPERATION ? Predefined.values()[op] : users + " user operation");
    } else if (bit >= ELEMENT) {
      int element = field(signature, ELEMENT, 4);
      return "reduces " + (element == 0 ? "mixed pairs" : Primitive.values()[element - 1]);
    }
    return bit >= ROOT
        ? "has the root " + field(signature, ROOT, 15)
        : "has " + field(signature, 0, SEQUENCE) + " bytes";
  }

  private static int field(long signature, int lowestBit, int bits) {
    return (int) (signature >>> lowestBit) & ((1 << bits) - 1);
  }

  private static long operation(Call call) {
    if (!(call.op() instanceof Predefined op)) {
      return (USERS_OPERATION + (call.op().isCommutative() ? 0L : 1L)) << OPERATION;
    }
    return operation(op, (call.input().size() > 0 ? call.input() : call.output()).type(0));
  }

  private static long operation(Predefined op, TypeMap type) {
    Primitive element = type.primitive();
    return (long) op.ordinal() << OPERATION
        | (element == null ? 0L : element.ordinal() + 1L) << ELEMENT;
  }

  /** Where blocks go straight from rank to rank, each is checked as a message is. */
  private static long size(Call call) {
    Blocks input = call.input();
    Blocks output = call.output();
    boolean inter = call.comm().isInter();
    return switch (call.collective()) {
      case BCAST, GATHER, SCATTER, REDUCE, ALLREDUCE, SCAN, EXSCAN ->
          bytes((input.size() > 0 ? input : output).bytes(0));
      case ALLGATHER, ALLTOALL -> pair(input.bytes(0), output.bytes(0), inter);
      case ALLGATHERV -> inter ? 0 : hashOfAll(output);
      case REDUCE_SCATTER_BLOCK -> bytes(input.totalBytes());
      case REDUCE_SCATTER -> inter ? bytes(input.totalBytes()) : hashOfAll(input);
      default -> 0;
    };
  }

  private static long bytes(long bytes) {
    return bytes < HASHED ? bytes : hashed(bytes);
  }

  /** What one group of an intercommunicator sends, the other receives. */
  private static long pair(long sent, long received, boolean inter) {
    if (sent == received) {
      return bytes(sent);
    }
    return inter && sent > received ? hashed(mix(received, sent)) : hashed(mix(sent, received));
  }

  private static long hashOfAll(Blocks blocks) {
    long hash = 0;
    for (int block = 0; block < blocks.size(); block++) {
      hash = mix(hash, blocks.bytes(block));
    }
    return hashed(hash);
  }

  private static long mix(long hash, long value) {
    return Long.rotateLeft(hash * MIXER, 29) + value;
  }

  private static long hashed(long value) {
    return HASHED | (value * MIXER) >>> (Long.SIZE - SEQUENCE + 1);
  }
}
