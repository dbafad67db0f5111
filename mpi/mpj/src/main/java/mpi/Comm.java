package mpi;

import static mpi.MPIException.guard;
import static mpi.MPIException.guardVoid;

import java.lang.foreign.MemorySegment;
import mpjbuf.Buffer;
import org.jmca.runtime.comm.Duplication;
import org.jmca.runtime.comm.Grid;
import org.jmca.runtime.comm.Intercommunicators;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.runtime.comm.Topology;
import org.jspecify.annotations.Nullable;

/** A group of ranks that exchange messages, apart from those of any other communicator. */
public class Comm extends PointToPoint implements Cloneable {
  /** The ranks that are sources and destinations: of an intercommunicator, the remote ones. */
  public Group group;

  private boolean excluded;

  Comm(@Nullable OpenCommunicator comm) {
    super(comm);
    group = new Group(comm == null ? null : comm.view().remote());
    if (comm != null) {
      MPI.host().observers().made(comm, "a communicator");
    }
  }

  /** The number of ranks in the local group. */
  public int Size() throws MPIException {
    Lifecycle.noteCaller();
    return excluded ? group.Size() : view().size();
  }

  /** This process's rank. */
  public int Rank() throws MPIException {
    Lifecycle.noteCaller();
    return excluded ? MPI.UNDEFINED : view().rank();
  }

  /** The local group. */
  public Group Group() throws MPIException {
    return excluded ? group : new Group(view().local());
  }

  /** {@link MPI#IDENT}, {@link MPI#CONGRUENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}. */
  public static int Compare(Comm comm1, Comm comm2) throws MPIException {
    return Group.code(comm1.last().compare(comm2.last()));
  }

  /**
   * Frees what its collectives need, unless it is predefined. Inquiries and point-to-point calls
   * still work, since this call does nothing in MPJ Express.
   */
  public void Free() throws MPIException {
    if (!Is_null() && !Lifecycle.isPredefined(this)) {
      OpenCommunicator comm = open();
      markFreed();
      MPI.host().observers().freed(comm);
      guardVoid(comm::free);
    }
  }

  /** Whether it is an intercommunicator. */
  public boolean Test_inter() throws MPIException {
    return !excluded && view().isInter();
  }

  /** Collective over two groups, whose leaders both belong to this communicator: joins them. */
  public Intercomm Create_intercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
      throws MPIException {
    return new Intercomm(
        guard(
            () ->
                Intercommunicators.create(
                    localComm.open(),
                    localLeader,
                    this::open,
                    remoteLeader,
                    Wildcards.sendTag(tag))));
  }

  /**
   * The Integer under {@link MPI#TAG_UB}, {@link MPI#HOST} or {@link MPI#IO}. There are no other
   * keys.
   */
  public Object Attr_get(int keyval) throws MPIException {
    open();
    return switch (keyval) {
      case MPI.TAG_UB -> Integer.MAX_VALUE;
      case MPI.HOST -> MPI.PROC_NULL;
      case MPI.IO -> MPI.ANY_SOURCE;
      default -> throw new MPIException("there is no attribute with the key " + keyval);
    };
  }

  /** Checks the key. The attributes are all predefined, and stay. */
  public void Attr_delete(int keyval) throws MPIException {
    Attr_get(keyval);
  }

  /** Bytes enough to pack so many items. Objects take more, by which a {@link Buffer} grows. */
  public int Pack_size(int incount, Datatype datatype) throws MPIException {
    return guard(() -> Packing.size(incount, datatype));
  }

  /** Writes a section in the place of all that lies from a position on, and returns the next. */
  public int Pack(
      Object inbuf, int offset, int incount, Datatype datatype, Buffer outbuf, int position)
      throws MPIException {
    outbuf.setSize(position);
    guardVoid(() -> Sections.write(new Slice(inbuf, offset, incount, datatype), outbuf));
    return outbuf.getSize();
  }

  /**
   * Reads the next section, whatever the position, or as much of it as the count allows. Returns
   * the position plus the {@link #Pack_size}.
   */
  public int Unpack(
      Buffer inbuf, int position, Object outbuf, int offset, int outcount, Datatype datatype)
      throws MPIException {
    guardVoid(() -> Sections.read(inbuf, new Slice(outbuf, offset, outcount, datatype)));
    return position + Pack_size(outcount, datatype);
  }

  /** Packs at a position, and returns the next. This is mpiJava's; MPJ Express lacks it. */
  public int Pack(
      Object inbuf, int offset, int incount, Datatype datatype, byte[] outbuf, int position)
      throws MPIException {
    return guard(
        () -> {
          MemorySegment packed = Packing.pack(new Slice(inbuf, offset, incount, datatype));
          Packing.part(MemorySegment.ofArray(outbuf), position, packed.byteSize()).copyFrom(packed);
          return position + (int) packed.byteSize();
        });
  }

  /** Unpacks from a position, and returns the next. This is mpiJava's; MPJ Express lacks it. */
  public int Unpack(
      byte[] inbuf, int position, Object outbuf, int offset, int outcount, Datatype datatype)
      throws MPIException {
    return position
        + guard(
            () ->
                Packing.unpack(
                    Packing.part(
                        MemorySegment.ofArray(inbuf), position, (long) inbuf.length - position),
                    new Slice(outbuf, offset, outcount, datatype)));
  }

  /** {@link MPI#CART}, {@link MPI#GRAPH} or {@link MPI#UNDEFINED}. */
  public int Topo_test() throws MPIException {
    Topology topology = excluded ? null : last().topology();
    return topology == null ? MPI.UNDEFINED : topology instanceof Grid ? MPI.CART : MPI.GRAPH;
  }

  /** Ends the whole job, with this exit status. */
  public void Abort(int errorcode) throws MPIException {
    String report = "called Abort with code " + errorcode;
    MPI.host().abort(errorcode, report);
    throw new MPIException("this rank " + report);
  }

  /** Collective: a communicator of the same class, groups and topology. */
  @Override
  public Object clone() throws MPIException {
    return excluded ? this : like(guard(() -> new Duplication(open()).result()));
  }

  /** Makes it the communicator of a group that this rank is not in. */
  final void exclude(Group members) {
    group = members;
    excluded = true;
  }

  Comm like(OpenCommunicator duplicate) {
    return new Comm(duplicate);
  }

  @Override
  final void bind(@Nullable OpenCommunicator comm) {
    super.bind(comm);
    group = new Group(comm == null ? null : comm.view().remote());
  }
}
