import java.util.*;
import java.util.stream.IntStream;
import mpi.*;

/** Groups, communicators and topologies. */
final class Communicators {
  private final Trial t;
  private final Intracomm world;
  private final Group all;

  Communicators(Trial trial) {
    t = trial;
    world = trial.world;
    all = world.Group();
  }

  void run() {
    for (int i = 0; i < 4; i++) {
      groups();
      create(i % 2 == 0);
      split();
      grids();
    }
    special();
    graph();
    intercommunicator();
  }

  /** Some ranks, at least one, in a random order. */
  private int[] ranks() {
    List<Integer> ranks = new ArrayList<>(IntStream.range(0, t.size).boxed().toList());
    Collections.shuffle(ranks, t.shared);
    return ranks.stream().limit(1 + t.upTo(t.size - 1)).mapToInt(rank -> rank).toArray();
  }

  private void see(String what, Group group) {
    int[] each = IntStream.range(0, group.Size()).toArray();
    t.see(what, group.Size(), group.Rank(), Group.Translate_ranks(group, each, all));
  }

  private void groups() {
    Group one = all.Incl(ranks());
    Group other = all.Incl(ranks());
    see("Incl", one);
    see("Excl", all.Excl(ranks()));
    see("Union", Group.Union(one, other));
    see("Intersection", Group.Intersection(one, other));
    see("Difference", Group.Difference(one, other));
    see("Range_incl", all.Range_incl(new int[][] {{t.size - 1, 0, -1 - t.upTo(2)}}));
    see("Range_excl", all.Range_excl(new int[][] {{t.upTo(1), t.size - 1, 2}}));
    t.see("Compare", Group.Compare(one, one), Group.Compare(one, all));
  }

  private void create(boolean outsidersCall) {
    Group group = all.Incl(ranks());
    if (group.Rank() == MPI.UNDEFINED && !outsidersCall) {
      return;
    }
    Intracomm made = world.Create(group);
    t.see("Create", made.Rank(), made.Size(), made.Test_inter(), made.Topo_test());
    see("its group", made.Group());
    if (made.Rank() != MPI.UNDEFINED) {
      use(made);
    }
    made.Free();
  }

  private void split() {
    int[] colours = {0, 3, -5, Integer.MIN_VALUE};
    int colour = colours[(t.rank * t.upTo(3) + t.upTo(3)) % 4];
    Intracomm part = world.Split(colour, (t.upTo(1) * 2 - 1) * t.rank);
    use(part);
    Intracomm copy = (Intracomm) part.clone();
    t.see("clone", Comm.Compare(copy, part), Comm.Compare(part, part), Comm.Compare(part, world));
    use(copy);
    copy.Free();
    copy.Free();
    int[] data = {t.rank};
    int last = copy.Size() - 1;
    copy.Sendrecv_replace(data, 0, 1, MPI.INT, last - copy.Rank(), 0, last - copy.Rank(), 0);
    t.see("freed", data);
  }

  private void use(Intracomm comm) {
    int[] members = new int[comm.Size()];
    comm.Allgather(new int[] {t.rank}, 0, 1, MPI.INT, members, 0, 1, MPI.INT);
    t.see("members", comm.Rank(), members);
  }

  private void grids() {
    int[] dims = new int[t.size % 2 == 0 ? 2 + t.upTo(1) : 1];
    Cartcomm.Dims_create(t.size, dims);
    boolean[] periods = new boolean[dims.length];
    boolean[] remain = new boolean[dims.length];
    for (int i = 0; i < dims.length; i++) {
      periods[i] = t.shared.nextBoolean();
      remain[i] = t.shared.nextBoolean();
    }
    Cartcomm grid = (Cartcomm) world.Create_cart(dims, periods, t.shared.nextBoolean()).clone();
    CartParms parms = grid.Get();
    t.see("grid", parms.dims, parms.periods, parms.coords, grid.Topo_test());
    t.see("places", grid.Rank(grid.Coords(t.next)), grid.Map(new int[] {1}, new boolean[1]));
    for (int i = 0; i < dims.length; i++) {
      ShiftParms shift = grid.Shift(i, t.upTo(2) - 1);
      t.see("Shift", Math.max(-1, shift.rank_source), Math.max(-1, shift.rank_dest));
    }
    Cartcomm slice = grid.Sub(remain);
    t.see("Sub", slice.Get().dims, slice.Get().periods, slice.Get().coords);
    use(slice);
  }

  private void special() {
    t.see("empty", MPI.GROUP_EMPTY.Size(), all.Incl(new int[0]) == MPI.GROUP_EMPTY);
    t.see("null", MPI.GROUP_NULL.Size(), Group.Compare(all, MPI.GROUP_NULL));
    see("with null", Group.Union(MPI.GROUP_NULL, Group.Difference(all, MPI.GROUP_NULL)));
    t.see("self", MPI.COMM_SELF.Size(), MPI.COMM_SELF.Rank(), world.Topo_test());
    world.Free();
    use(world);
  }

  private void graph() {
    int nodes = t.size;
    int[] index = IntStream.range(0, nodes).map(node -> 2 * node + 2).toArray();
    int[] edges = IntStream.range(0, 2 * nodes).map(_ -> t.upTo(nodes - 1)).toArray();
    Graphcomm graph = world.Create_graph(index, edges, false);
    t.see("graph", graph.Get().index, graph.Get().edges, graph.Neighbours(t.rank));
    t.see("its kind", graph.Topo_test(), graph.Map(new int[1], new int[0]));
    use(graph);
  }

  private void intercommunicator() {
    int side = t.rank % 2;
    Intercomm both = world.Create_intercomm(world.Split(side, t.rank), 0, 1 - side, -9);
    t.see("inter", both.Test_inter(), both.Rank(), both.Size(), both.Remote_size());
    see("local", both.Group());
    see("remote", both.Remote_group());
    see("field", both.group);
    if (both.Rank() == 0) {
      Object[] name = {"rank " + t.rank};
      t.see("across", both.Sendrecv_replace(name, 0, 1, MPI.OBJECT, 0, 1, 0, 1), name);
    }
    use(both.Merge(side == 0));
  }
}
