package org.jmca.btl.ofi;

import static org.jmca.btl.ofi.Constants.FI_ATOMIC_READ;
import static org.jmca.btl.ofi.Constants.FI_ATOMIC_WRITE;
import static org.jmca.btl.ofi.Constants.FI_BAND;
import static org.jmca.btl.ofi.Constants.FI_BOR;
import static org.jmca.btl.ofi.Constants.FI_BXOR;
import static org.jmca.btl.ofi.Constants.FI_CSWAP;
import static org.jmca.btl.ofi.Constants.FI_DOUBLE;
import static org.jmca.btl.ofi.Constants.FI_FLOAT;
import static org.jmca.btl.ofi.Constants.FI_INT32;
import static org.jmca.btl.ofi.Constants.FI_INT64;
import static org.jmca.btl.ofi.Constants.FI_MAX;
import static org.jmca.btl.ofi.Constants.FI_MIN;
import static org.jmca.btl.ofi.Constants.FI_PROD;
import static org.jmca.btl.ofi.Constants.FI_SUM;
import static org.jmca.btl.ofi.Constants.FI_UINT32;
import static org.jmca.btl.ofi.Constants.FI_UINT64;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jmca.spi.datatype.Primitive;
import org.jmca.spi.op.Predefined;
import org.jspecify.annotations.Nullable;

/** Which of MPI's operations a provider can do by itself. */
final class Atomics {
  /** An operation and a datatype, as libfabric numbers them. */
  record Form(int op, int datatype) {}

  private static final List<Primitive> KINDS =
      List.of(Primitive.INT, Primitive.LONG, Primitive.FLOAT, Primitive.DOUBLE);

  /** The bytes of one operation, or 0 if the provider lacks what a window needs. */
  final int longest;

  private final Map<Primitive, Map<Predefined, Form>> forms = new EnumMap<>(Primitive.class);

  /** {@code room} is a buffer's. */
  Atomics(Transfers transfers, int room) {
    int bytes = room / 3;
    for (Primitive kind : KINDS) {
      bytes = Math.min(bytes, transfers.mostValues(bitsOf(kind), FI_CSWAP) * kind.size());
      bytes = Math.min(bytes, transfers.mostValues(bitsOf(kind), FI_ATOMIC_READ) * kind.size());
    }
    bytes -= bytes % Long.BYTES;
    for (Primitive kind : KINDS) {
      Map<Predefined, Form> ofKind = new EnumMap<>(Predefined.class);
      for (Predefined op : Predefined.values()) {
        Form form = exactForm(op, kind);
        if (form != null
            && transfers.mostValues(form.datatype(), form.op()) * kind.size() >= bytes) {
          ofKind.put(op, form);
        }
      }
      forms.put(kind, ofKind);
    }
    longest = find(Predefined.SUM, Primitive.LONG) == null ? 0 : bytes;
  }

  @Nullable Form find(Predefined op, Primitive kind) {
    return forms.getOrDefault(kind, Map.of()).get(op);
  }

  static Form compareAndSwap(Primitive kind) {
    return new Form(FI_CSWAP, bitsOf(kind));
  }

  /**
   * Unsigned sums wrap round as Java's do. C's MIN and MAX treat NaN and -0 otherwise, so they are
   * left out.
   */
  private static @Nullable Form exactForm(Predefined op, Primitive kind) {
    boolean isWhole = kind == Primitive.INT || kind == Primitive.LONG;
    int bits = bitsOf(kind);
    int arithmetic = isWhole ? bits : kind == Primitive.FLOAT ? FI_FLOAT : FI_DOUBLE;
    int signed = kind == Primitive.INT ? FI_INT32 : FI_INT64;
    return switch (op) {
      case NO_OP -> new Form(FI_ATOMIC_READ, bits);
      case REPLACE -> new Form(FI_ATOMIC_WRITE, bits);
      case SUM -> new Form(FI_SUM, arithmetic);
      case PROD -> new Form(FI_PROD, arithmetic);
      case BAND -> new Form(FI_BAND, bits);
      case BOR -> new Form(FI_BOR, bits);
      case BXOR -> new Form(FI_BXOR, bits);
      case MIN -> isWhole ? new Form(FI_MIN, signed) : null;
      case MAX -> isWhole ? new Form(FI_MAX, signed) : null;
      case LAND, LOR, LXOR, MINLOC, MAXLOC -> null;
    };
  }

  private static int bitsOf(Primitive kind) {
    return kind.size() == Long.BYTES ? FI_UINT64 : FI_UINT32;
  }
}
