! What the node program of a .luc file says to the eduction machine.
!
! A variable is a number from 1, and a context has an index for each dimension that it varies in. A
! value is 8 bytes of any type. In a subject or a message, %i, %r and %l stand for the next index as
! an integer, a real or a logical, and %p passes over one.
module tessera_equations
  use, intrinsic :: iso_c_binding, only: c_char, c_int, c_int64_t, c_null_char
  implicit none
  private
  public :: ts_define, ts_place_in_blocks, ts_place_in_turns, ts_place_by_hash, ts_mark_costly
  public :: ts_allow_stealing, ts_retire_after, ts_keep
  public :: ts_demand, ts_yield, ts_fail, ts_product_overflows, ts_pack, ts_place_item
  public :: ts_demand_all, ts_offer, ts_answer, ts_report_step, ts_report_doubt

  abstract interface
    ! Calls ts_yield, or else has made a demand that is not yet met.
    subroutine task_body(context) bind(c)
      import
      integer(c_int64_t), intent(in) :: context(*)
    end subroutine
  end interface

  ! How each variable is scheduled.
  interface
    subroutine ts_eduction_define(variable, task, slot_count, place, subject) bind(c)
      import
      integer(c_int), value :: variable, slot_count
      procedure(task_body) :: task
      character(kind=c_char), intent(in) :: place(*), subject(*)
    end subroutine

    subroutine ts_place_in_blocks(variable, axis, low, high) bind(c)
      import
      integer(c_int), value :: variable, axis
      integer(c_int64_t), value :: low, high
    end subroutine

    subroutine ts_place_in_turns(variable, axis) bind(c)
      import
      integer(c_int), value :: variable, axis
    end subroutine

    subroutine ts_place_by_hash(variable) bind(c)
      import
      integer(c_int), value :: variable
    end subroutine

    subroutine ts_mark_costly(variable) bind(c)
      import
      integer(c_int), value :: variable
    end subroutine

    subroutine ts_allow_stealing(variable) bind(c)
      import
      integer(c_int), value :: variable
    end subroutine

    subroutine ts_retire_after(variable, use_count) bind(c)
      import
      integer(c_int), value :: variable, use_count
    end subroutine

    ! Within this box, values have further uses.
    subroutine ts_keep(variable, lower, upper) bind(c)
      import
      integer(c_int), value :: variable
      integer(c_int64_t), intent(in) :: lower(*), upper(*)
    end subroutine
  end interface

  ! For tasks.
  interface
    integer(c_int) function ts_eduction_demand(slot, variable, context, value) bind(c)
      import
      integer(c_int), value :: slot, variable
      integer(c_int64_t), intent(in) :: context(*)
      type(*) :: value
    end function

    subroutine ts_yield(value) bind(c)
      type(*), intent(in) :: value
    end subroutine

    subroutine ts_eduction_fail(place, message, context) bind(c)
      import
      character(kind=c_char), intent(in) :: place(*), message(*)
      integer(c_int64_t), intent(in) :: context(*)
    end subroutine

    integer(c_int) function ts_eduction_product_overflows(left, right) bind(c)
      import
      integer(c_int64_t), value :: left, right
    end function

    integer(c_int64_t) function ts_eduction_pack(items, count) bind(c)
      import
      integer(c_int64_t), intent(in) :: items(*)
      integer(c_int), value :: count
    end function

    integer(c_int64_t) function ts_place_item(place, position) bind(c)
      import
      integer(c_int64_t), value :: place, position
    end function
  end interface

  ! For the main program. All ranks call them.
  interface
    ! Evaluates a box of contexts by demand.
    subroutine ts_demand_all(variable, lower, upper, values) bind(c)
      import
      integer(c_int), value :: variable
      integer(c_int64_t), intent(in) :: lower(*), upper(*)
      type(*) :: values(..)
    end subroutine

    ! From now on tasks find these values without a demand.
    subroutine ts_offer(variable, lower, upper, values) bind(c)
      import
      integer(c_int), value :: variable
      integer(c_int64_t), intent(in) :: lower(*), upper(*)
      type(*), intent(in) :: values(..)
    end subroutine

    subroutine ts_eduction_answer(variable, format) bind(c)
      import
      integer(c_int), value :: variable
      character(kind=c_char), intent(in) :: format(*)
    end subroutine

    subroutine ts_report_step(step, first, last) bind(c)
      import
      integer(c_int64_t), value :: step, first, last
    end subroutine

    subroutine ts_report_doubt() bind(c)
    end subroutine
  end interface

contains

  subroutine ts_define(variable, task, slot_count, place, subject)
    integer(c_int), value :: variable, slot_count
    procedure(task_body) :: task
    character(*), intent(in) :: place, subject

    call ts_eduction_define(variable, task, slot_count, place//c_null_char, subject//c_null_char)
  end subroutine ts_define

  ! Whether the value is there. A task uses the same slot for it each time that it runs.
  logical function ts_demand(slot, variable, context, value)
    integer(c_int), value :: slot, variable
    integer(c_int64_t), intent(in) :: context(*)
    type(*) :: value

    ts_demand = ts_eduction_demand(slot, variable, context, value) /= 0
  end function ts_demand

  subroutine ts_fail(place, message, context)
    character(*), intent(in) :: place, message
    integer(c_int64_t), intent(in) :: context(*)

    call ts_eduction_fail(place//c_null_char, message//c_null_char, context)
  end subroutine ts_fail

  logical function ts_product_overflows(left, right)
    integer(c_int64_t), value :: left, right

    ts_product_overflows = ts_eduction_product_overflows(left, right) /= 0
  end function ts_product_overflows

  ! The number of a place, from which ts_place_item takes the items, counting from 0.
  integer(c_int64_t) function ts_pack(items)
    integer(c_int64_t), intent(in) :: items(:)

    ts_pack = ts_eduction_pack(items, size(items))
  end function ts_pack

  ! Prints the value of a variable that varies in no dimension.
  subroutine ts_answer(variable, format)
    integer(c_int), value :: variable
    character(*), intent(in) :: format

    call ts_eduction_answer(variable, format//c_null_char)
  end subroutine ts_answer

end module tessera_equations
