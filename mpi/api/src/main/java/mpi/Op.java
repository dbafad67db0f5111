package mpi;

import java.util.Objects;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.ElementKind;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jmca.spi.op.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * A reduction operation. The predefined ones, such as {@code MPI.SUM}, take only predefined
 * datatypes; one made from a {@link UserFunction} takes any. A wrong pairing is {@code ERR_OP}.
 */
public final class Op implements Freeable {
  private final @Nullable Predefined predefined;
  private final boolean commutative;

  /** Null for a predefined operation, and once freed. */
  private @Nullable UserFunction function;

  /** The function with the datatype of its last use, kept so that a loop allocates none. */
  private @Nullable UserReduction bound;

  /**
   * Makes an operation from an associative function. This works before {@code MPI.Init}.
   *
   * @param commute whether operands may be taken in any order; if not, it is that of the ranks
   */
  public Op(UserFunction function, boolean commute) {
    this.predefined = null;
    this.function = Objects.requireNonNull(function, "function");
    this.commutative = commute;
    MPI.COMM_WORLD.session.made(this, "an operation");
  }

  private Op(Predefined predefined) {
    this.predefined = predefined;
    this.commutative = predefined.isCommutative();
  }

  static Op predefined(Predefined operation) {
    return new Op(operation);
  }

  /** Whether the operands may be taken in any order. */
  public boolean isCommutative() {
    return commutative;
  }

  /** Whether this is a user's operation that has not been used yet, or has been freed. */
  public boolean isNull() {
    return predefined == null && bound == null;
  }

  /**
   * Makes this operation unusable. Calls in flight are not affected.
   *
   * @throws MPIException {@code ERR_OP} if it is predefined or already freed
   */
  @Override
  public void free() throws MPIException {
    Local.run(
        () -> {
          if (predefined != null) {
            throw new MpiError(
                ErrorClass.OP, "MPI." + predefined + " is predefined and cannot be freed");
          }
          function();
          function = null;
          bound = null;
          MPI.COMM_WORLD.session.freed(this);
        });
  }

  /** As {@link #free}, but does nothing the second time. */
  @Override
  public void close() throws MPIException {
    if (predefined != null || function != null) {
      free();
    }
  }

  /** What a collective runs on a datatype; an {@code MpiError} if the two do not go together. */
  Reduction on(Datatype type) {
    Reduction reduction = predefined != null ? predefined : bind(type);
    reduction.check(type.committed());
    return reduction;
  }

  /** Null for a user's operation, which one-sided calls refuse. */
  @Nullable Predefined asPredefined() {
    return predefined;
  }

  void reduceLocal(@Nullable Object in, @Nullable Object inOut, long count, Datatype type) {
    TypeMap map = type.committed();
    Reduction reduction = on(type);
    Object from = Buffers.readable(in, count, type);
    Object to = Buffers.writable(inOut, count, type);
    if (count > 0) {
      reduction.checkMemory(ElementKind.of(in), map);
      reduction.checkMemory(ElementKind.of(inOut), map);
    }
    reduction.apply(from, Buffers.offset(in, from), to, Buffers.offset(inOut, to), count, map);
  }

  private UserReduction bind(Datatype type) {
    UserFunction live = function();
    UserReduction last = bound;
    if (last == null || last.datatype() != type) {
      last = new UserReduction(live, commutative, type);
      bound = last;
    }
    return last;
  }

  private UserFunction function() {
    UserFunction live = function;
    if (live == null) {
      throw new MpiError(ErrorClass.OP, "the operation was freed");
    }
    return live;
  }
}
