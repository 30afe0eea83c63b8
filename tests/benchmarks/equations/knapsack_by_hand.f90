! knapsack.luc in MPI: blocks of capacities, each with the end of the block below it.
program knapsack
  use mpi
  implicit none
  integer(8), parameter :: items = 30000, capacity = 400000, heaviest = 160
  integer(8), allocatable :: best(:), next(:), spare(:)
  integer(8) :: first, last, item, room, weight, worth
  integer :: rank, ranks, below, above, code

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, code)
  first = rank*(capacity + 1)/ranks
  last = (rank + 1)*(capacity + 1)/ranks - 1
  below = merge(MPI_PROC_NULL, rank - 1, rank == 0)
  above = merge(MPI_PROC_NULL, rank + 1, rank == ranks - 1)
  allocate (best(first - heaviest:last), next(first - heaviest:last), source=0_8)
  do item = 0, items - 1
    weight = 20 + mod(item*37, 141_8)
    worth = 3 + mod(item*53, 167_8)
    call MPI_Sendrecv(best(last - weight + 1), int(weight), MPI_INTEGER8, above, 1, best(first - weight), &
                      int(weight), MPI_INTEGER8, below, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE, code)
    next(first:weight - 1) = best(first:weight - 1)
    do room = max(first, weight), last
      next(room) = max(best(room), worth + best(room - weight))
    end do
    call move_alloc(best, spare)
    call move_alloc(next, best)
    call move_alloc(spare, next)
  end do
  if (last == capacity) print '(i0)', best(capacity)
  call MPI_Finalize(code)
end program knapsack
