package mpi;

import java.util.Objects;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jmca.spi.op.Reduction;
import org.jspecify.annotations.Nullable;

/** The operation of a reduction: a constant of {@link MPI}, or a program's own. */
public class Op {
  /** MPJ Express's number for a predefined operation. */
  public final int opCode;

  private final @Nullable Predefined predefined;
  private final @Nullable User_function function;
  private final boolean commutes;

  /** An associative function. Unless it commutes, operands come in the order of their ranks. */
  public Op(User_function function, boolean commute) throws MPIException {
    this(function, commute, 0);
  }

  /** The same, with an {@link #opCode}. */
  public Op(User_function function, boolean commute, int opCode) throws MPIException {
    this(null, Objects.requireNonNull(function, "the function"), commute, opCode);
  }

  // No public one has as many parameters, so javac needs no class of the runtime to rule it out.
  private Op(
      @Nullable Predefined predefined,
      @Nullable User_function function,
      boolean commutes,
      int opCode) {
    this.opCode = opCode;
    this.predefined = predefined;
    this.function = function;
    this.commutes = commutes;
  }

  static Op of(Predefined predefined, int opCode) {
    return new Op(predefined, null, true, opCode);
  }

  /** Does nothing: the garbage collector frees it. */
  public void free() throws MPIException {}

  /** As {@link #free}. */
  @Override
  @SuppressWarnings({"removal", "Finalize"}) // Programs call it. The JVM passes over an empty one.
  public void finalize() throws MPIException {}

  final boolean isUsers() {
    return function != null;
  }

  /**
   * The program's function on so many items.
   *
   * @param gathers whether the data moves towards one rank, where MPJ Express gives the function
   *     the higher ranks' operand first. A function that is said to commute may still break ties so
   */
  final UserReduction onWhole(Datatype type, int count, boolean gathers) {
    if (function == null) {
      throw new MpiError(ErrorClass.OP, predefined + " is not defined on MPI.OBJECT");
    }
    return new UserReduction(function, type, count, commutes && gathers);
  }

  /** What the runtime applies for a predefined operation on primitive data of this type. */
  final Reduction on(Datatype type) {
    Objects.requireNonNull(predefined);
    if (predefined.isDefinedOn(type.map)) {
      return predefined;
    }
    TypeMap pair = type.element.pair();
    boolean onPairs = predefined == Predefined.MINLOC || predefined == Predefined.MAXLOC;
    boolean hasPairs =
        pair != null && type.map.isContiguous() && type.map.size() % pair.size() == 0;
    return new Elementwise(
        predefined, onPairs && hasPairs ? Objects.requireNonNull(pair) : type.element.map);
  }

  /** A predefined operation on each element of a derived datatype. */
  private record Elementwise(Predefined op, TypeMap unit) implements Reduction {
    @Override
    public String name() {
      return op.name();
    }

    @Override
    public boolean isCommutative() {
      return true;
    }

    @Override
    public boolean isUserCode() {
      return false;
    }

    @Override
    public void check(TypeMap type) {
      op.check(unit);
    }

    @Override
    public void apply(
        Object in, long inOffset, Object inOut, long inOutOffset, long count, TypeMap type) {
      if (type.isContiguous()) {
        op.apply(in, inOffset, inOut, inOutOffset, count * type.size() / unit.size(), unit);
        return;
      }
      type.forEachRun(
          0,
          count * type.size(),
          (at, bytes) ->
              op.apply(in, inOffset + at, inOut, inOutOffset + at, bytes / unit.size(), unit));
    }
  }
}
