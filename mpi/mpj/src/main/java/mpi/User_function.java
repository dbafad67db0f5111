package mpi;

/** The function of an {@link Op} that a program defines. */
@SuppressWarnings("checkstyle:TypeName")
public abstract class User_function {
  public User_function() {}

  /** Sets {@code inoutvec[i] = invec[i] op inoutvec[i]} for {@code count} items of the datatype. */
  public abstract void Call(
      Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype datatype)
      throws MPIException;
}
