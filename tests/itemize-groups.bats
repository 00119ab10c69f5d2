#!/usr/bin/env bats

load helper
load workbook

@test "quantities and ticks give the names of their columns" {
    printf '%s\n' milk,tea,jam 2,0,0 0,7,1 0,,0 > quantities.csv
    warns --values itemize --wide quantities.csv
    csv items < out | gives milk '"jam,tea"' ''
    itemize --bins 2 quantities.csv | csv items | sed -n 1p | gives '"jam=0,milk=2,tea=0"'
    itemize --values quantities.csv | csv items | sed -n 1p | gives '"jam=0,milk=2,tea=0"'
    printf '%s\n' milk,tea YES,n No,y No,n | warns 'yes or no' itemize --wide
    csv items < out | gives milk tea ''
    printf '%s\n' a,b 1,1 1,1 1,1 1,0 2,1 | itemize -q --wide | csv items | sed -n 4p | gives a
    printf '%s\n' a,store_id 0,5 0,5 3,6 0,5 | itemize -q --wide | csv items | sed -n 3p |
        gives '"a,store_id=6"'
}

@test "a blank row among ticks is an empty basket, but not after the last tick, or among ids" {
    printf '%s\n' milk,tea,jam ,, x,,x ,, '' x,x, ,, x,, ,, ,, > ticks.csv
    itemize -q --wide ticks.csv | csv items | gives '' '"jam,milk"' '' '"milk,tea"' '' milk
    adit-import --skip 4 < ticks.csv | adit-info --count | gives 5
    printf '%s\n' milk,tea 2, , ,3 1, , 'Source: us,' | warns 'line 7 (footnote)' itemize --presence
    csv items < out | gives milk '' tea milk
    printf '%s\n' id,milk,tea 1,x, ,, 2,,x 3,x,x | itemize -q --wide | csv name | gives 1 2 3
    sheet "$(texts milk tea)" "$(texts x x)" '' "<c/>$(texts x)" "$(texts x)" ''
    itemize -q --wide in.xlsx | csv items | gives '"milk,tea"' '' tea milk
}

@test "a first column with just one tick is an item, and names no basket" {
    printf '%s\n' milk,tea x, ,x ,x | itemize -q --wide | csv | gives 1,milk 2,tea 3,tea
    printf '%s\n' who,tea x,x y, z,x | itemize -q --wide | csv | gives x,tea y, z,tea
}

@test "ratings, fractions and mixed tables keep their values, unless --presence is given" {
    for rows in '1,2 3,0' '0,0 0,0.5' '0,0 0,-1' '0,yes 0,no'; do
        tr ' ' '\n' <<< "a,b $rows" | itemize --wide | csv items | grep -c a= | gives 2
    done
    printf '%s\n' a,b,c x,0.5,no ,-1,F x,0,2 | itemize --presence | csv items | gives '"a,b"' '' '"a,c"'
    printf '%s\n' a,b 0,1 | itemize --values | csv items | gives '"a=0,b=1"'
    fails 2 'choose one' itemize --values --presence /dev/null
}

@test "--like puts numbers and dates in the earlier bins" {
    printf '%s\n' x,day,size -9.5,2024-01-01,S -2.5,2024-02-01,1 9,2024-03-01,S 100,2024-04-01,S |
        itemize --bins 2 -o earlier
    printf '%s\n' size,x,day,new 1,-50,2023-01-01,4 2,-2,2024-02-02,4 3,999,2030-01-01,4 > later.csv
    warns 'new bins for 1 column' itemize --like earlier later.csv
    csv items < out | gives '"day=2024-01-01..2024-02-01,new=4,size=1,x=-9.5..-2.5"' \
        '"day=2024-03-01..2024-04-01,new=4,size=2,x=9..100"' \
        '"day=2024-03-01..2024-04-01,new=4,size=3,x=9..100"'
    arm-bso -q earlier -o rules
    itemize -q --like rules later.csv | csv | same - <(csv < out)
    printf '%s\n' p,q 1,2 | fails 1 'none of its items' itemize --like earlier
    fails 1 '--like takes' itemize --like later.csv later.csv
}

@test "--like follows the earlier run in taking cells for quantities or for values" {
    printf '%s\n' a,b 0,0 0,3 2,0 | itemize -q --wide -o quantities
    printf '%s\n' a,b 1,2 3,0 | tee ratings.csv | itemize --wide -o ratings
    itemize --like quantities ratings.csv | csv items | gives '"a,b"' a
    printf '%s\n' a,b 1,0 | itemize --like ratings | csv items | gives '"a=1,b=0"'
}

@test "a hierarchy replaces items by their groups" {
    printf '%s\n' sku,shelf,aisle 1.10,tea,drinks 1.1,jam,food NA,milk,drinks 7,,food > groups.csv
    printf '%s\n' 1.10,NA,1.1 7,8 > sales
    warns '1 item with no group: 8' itemize --baskets --hierarchy groups.csv --level aisle sales
    csv items < out | gives '"drinks,food"' '"8,food"'
    itemize --baskets sales | itemize -q --hierarchy groups.csv --level shelf | csv items |
        gives '"jam,milk,tea"' '"7,8"'
    fails 2 "--level 'shelf'" itemize --baskets --hierarchy groups.csv sales
    fails 2 aisle itemize --baskets --hierarchy groups.csv --level isle sales
    fails 2 'needs --hierarchy' itemize --level aisle sales
}

@test "a hierarchy may have codes or names, but only one group for an item" {
    printf '%s\n' order,sku,what A,1,tea A,2,jam B,3,figs > orders.csv
    printf '%s\n' item,group 1,drinks jam,food 9,x 9,y > groups.csv
    itemize -q -b order -i sku --names what --hierarchy groups.csv orders.csv | csv items |
        gives '"drinks,food"' figs
    printf '%s\n' item,group milk,food tea,drinks 1.10,tools 2,tools 3,tools > mixed.csv
    echo milk,tea,2 | itemize --hierarchy mixed.csv | csv items | gives '"drinks,food,tools"'
    echo 9 | fails 1 "'9' is in two groups" itemize --hierarchy groups.csv
    echo 5 | fails 1 'none of the items' itemize --hierarchy groups.csv
}

@test "a hierarchy may have a title, and must have a header" {
    printf '%s\n' 'Product groups' item,group milk,food tea,drinks 1.10,tools 2,tools 3,tools > titled.csv
    echo milk,tea,1.10 | itemize -q --hierarchy titled.csv --level group | csv items |
        gives '"drinks,food,tools"'
    printf '%s\n' milk,food tea,drinks > bare.csv
    echo milk,tea | fails 1 "first line has the item 'milk'" itemize --hierarchy bare.csv
}

@test "blanks may stand for none, among quantities and among marks" {
    printf '%s\n' id,milk,tea,jam A,2,, B,,3, C,1,,4 | warns quantities itemize --wide
    csv items < out | gives milk tea '"jam,milk"'
    printf '%s\n' id,milk,tea A,x, B,X,✓ C,, | warns --values itemize --wide
    csv items < out | gives milk '"milk,tea"' ''
    printf '%s\n' axis,end x,y y,n x,n | itemize --wide | csv items | sed -n 1p | gives '"axis=x,end=y"'
}

@test "a hierarchy keeps its codes as text in a pipe too" {
    printf '%s\n' 1.10,1.1,NA 007 > sales
    printf '%s\n' sku,group 1.10,2.50 1.1,2.5 007,3 NA,4 > groups.csv
    itemize --baskets --hierarchy <(cat groups.csv) sales | csv items | gives '"2.5,2.50,4"' 3
    gzip < groups.csv | itemize --baskets --hierarchy - sales | csv items | gives '"2.5,2.50,4"' 3
}

@test "lines of one cell above a hierarchy are titles, whatever lies below" {
    for title in Groups 2024 $'Shop\nProduct groups'; do
        for rest in tea,drinks $'1.10,tools\n2,tools'; do
            printf '%s\n' "$title" item,group milk,food "$rest" > groups.csv
            echo milk | warns '(title' itemize --hierarchy groups.csv --level group
            csv items < out | gives food
        done
    done
}
