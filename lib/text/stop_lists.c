/*
 * Function words only: common verbs and nouns are left to their low idf. Each list has the classes
 * of the English one, in its order. Words of one letter are never terms.
 */
#include "lib/text/stop_words.h"

static const char english[] =
    /* Determiners and quantifiers. */
    "an the this that these those each every either neither some any no all both few fewer "
    "many much more most less least little several enough such other others another own same "
    /* Pronouns. */
    "me my mine myself we us our ours ourselves you your yours yourself yourselves he him his "
    "himself she her hers herself it its itself they them their theirs themselves oneself "
    "anybody anyone anything everybody everyone everything nobody none nothing somebody someone "
    "something who whom whose which what whoever whichever whatever "
    /* Auxiliaries, and what an apostrophe leaves of their contractions. */
    "am is are was were be been being have has had having do does did doing done can cannot could "
    "may might must shall should will would ought aren isn wasn weren hasn haven hadn don doesn "
    "didn couldn mightn mustn needn shan shouldn wouldn ain ll re ve "
    /* Prepositions. */
    "about above across after against along amid among amongst around as at before behind below "
    "beneath beside besides between beyond by despite down during except for from in inside into "
    "like near of off on onto out outside over past per since than through throughout till to "
    "toward towards under unlike until up upon via with within without "
    /* Conjunctions and connectives. */
    "and or nor but yet so if unless because although though while whilst whereas whether when "
    "whenever where wherever whereby why how however therefore thus hence moreover furthermore "
    "nevertheless nonetheless otherwise meanwhile instead also accordingly "
    /* Adverbs of time, place and degree. */
    "again ago already always ever never now often once sometimes soon still then usually later "
    "here there anywhere everywhere nowhere somewhere elsewhere away back together almost even "
    "just only quite rather really somewhat too very well mostly indeed perhaps maybe anyway "
    "somehow else further not yes "
    /* Numbers. */
    "zero one ones two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty "
    "ninety hundred thousand first second third fourth fifth last next half twice "
    /* Abbreviations. */
    "etc eg ie";

static const char danish[] =
    "en et den det de denne dette disse hver hvert al alt alle nogen noget nogle ingen intet "
    "mange meget mere mest flere fleste anden andet andre samme selv sådan begge "
    "jeg mig min mit mine du dig din dit dine han ham hans hun hende hendes dens dets vi os vores "
    "jer jeres dem deres sig sin sit sine man der som hvem hvad hvilken hvilket hvilke "
    "er var være været har havde have haft bliver blev blive blevet kan kunne skal skulle vil "
    "ville må måtte bør burde "
    "af på til for med om fra ved over under efter før mod mellem uden hos gennem ind ud op ned "
    "siden "
    "og eller men at hvis når da fordi end mens hvor hvordan hvorfor derfor så "
    "ikke også kun her nu jo nok dog altid aldrig allerede endnu stadig igen bare lige ja nej";

static const char dutch[] =
    "de het een deze dit die dat elk elke ieder iedere alle geen enkele veel meer meest weinig "
    "ander andere zelf zelfde beide zulke "
    "ik mij me mijn jij je jou jouw uw hij hem zijn zij ze haar wij we ons onze jullie hen hun "
    "zich men wie wat welk welke iemand niemand iets niets alles er "
    "ben bent is was waren geweest heb hebt heeft hebben had hadden gehad word wordt worden werd "
    "werden geworden kan kunt kunnen kon konden zal zult zullen zou zouden moet moeten moest mag "
    "mogen wil wilt willen "
    "van in op aan met voor door naar bij uit over om tot te onder tegen tussen zonder na sinds "
    "tijdens binnen volgens af toe "
    "en of maar want dus als dan omdat toen terwijl hoewel zodat zoals waar wanneer hoe waarom "
    "daarom "
    "niet ook nog al wel nu hier daar zo toch weer altijd nooit vaak alleen even eens heel erg "
    "zeer reeds echter ja nee";

static const char finnish[] =
    "tämä tämän tätä tässä tästä tähän tuo tuon se sen sitä siinä siitä siihen sillä sille nämä "
    "näiden näitä ne niiden niitä kaikki kaikkien jokainen joku jokin jotain muu muut muiden sama "
    "itse "
    "minä minun minua minulla minulle sinä sinun sinua sinulla hän hänen häntä hänellä hänelle me "
    "meidän meitä meillä te teidän he heidän heitä joka jonka jota jossa josta johon jolla jotka "
    "joiden joita mikä minkä mitä kuka "
    "olen olet on olemme olette ovat ole oli olivat olin ollut olleet olisi olla en et ei emme "
    "ette eivät voi voidaan voisi pitää täytyy "
    "kanssa mukaan jälkeen ennen ilman yli alle kautta aikana vuoksi takia välillä "
    "ja sekä tai vai mutta vaan että jotta jos kun koska vaikka kuin eli missä miten miksi "
    "milloin siksi siis "
    "myös vain jo vielä nyt sitten niin näin aina usein hyvin kuitenkin ehkä edes taas täällä "
    "siellä kyllä";

static const char french[] =
    "le la les un une des du de au aux ce cet cette ces chaque tout toute tous toutes aucun "
    "aucune quelque quelques plusieurs autre autres même mêmes tel telle certains certaines "
    "je me moi mon ma mes tu te toi ton ta tes il ils elle elles lui eux on nous notre nos vous "
    "votre vos leur leurs se soi son sa ses en qui que qu quoi dont quel quelle quels quelles "
    "lequel laquelle celui celle ceux celles ceci cela ça rien "
    "suis es est sommes êtes sont étais était étaient été être sera seront serait soit soient fut "
    "ai as avons avez ont avais avait avaient eu avoir aura auront aurait ait peut peuvent peux "
    "doit doivent faut fait "
    "dans sur sous pour par avec sans chez vers entre contre depuis pendant avant après selon "
    "parmi dès jusqu lors "
    "et ou mais donc or ni car si comme quand lorsque lorsqu puisque parce où comment pourquoi "
    "ainsi alors puis cependant "
    "ne pas plus moins très trop peu assez beaucoup bien aussi encore déjà toujours jamais "
    "souvent ici là ci seulement oui non";

static const char german[] =
    "der die das des dem den ein eine einer eines einem einen kein keine keiner keines keinem "
    "keinen dieser diese dieses diesem diesen dies jener jene jeder jede jedes jedem jeden alle "
    "aller alles allem allen manche einige viel viele vielen mehr wenig andere anderer anderes "
    "anderen beide beiden solche solchen selbst "
    "ich mich mir mein meine meiner meinem meinen meines du dich dir dein deine deiner deinem "
    "deinen er ihn ihm sein seine seiner seines seinem seinen sie ihr ihre ihrer ihres ihrem "
    "ihren ihnen es wir uns unser unsere unserer unserem unseren euch euer eure sich man wer wen "
    "wem was welcher welche welches welchen dessen deren denen jemand niemand etwas nichts "
    "bin bist ist sind seid war waren gewesen sei wäre wären habe hab hast hat haben habt hatte "
    "hatten gehabt hätte hätten werde wirst wird werden wurde wurden worden geworden würde würden "
    "kann kannst können konnte konnten könnte muss musst müssen musste soll sollen sollte sollten "
    "will willst wollen wollte darf dürfen mag möchte "
    "an am ans auf aus bei beim bis durch für gegen hinter in im ins mit nach neben ohne seit "
    "über um unter von vom vor während wegen zu zum zur zwischen ab trotz "
    "und oder aber sondern denn doch dass ob wenn als weil da damit obwohl sowie wie wo wann "
    "warum also daher deshalb dabei dafür dazu davon daran darauf darin darum jedoch zwar weder "
    "nicht auch noch schon nur sehr so dann hier dort jetzt nun immer nie oft wieder bereits eben "
    "etwa fast ganz gar mal einmal sogar sonst wohl vielleicht hin her ja nein";

static const char hungarian[] =
    "az egy ez ezt azt ezek azok ennek annak ebben abban ilyen olyan minden mindkét néhány sok "
    "több kevés más másik egyik egyes saját "
    "én engem nekem te téged neked őt neki mi minket nekünk ti ők őket nekik ön maga magát aki "
    "akik ami amit amely amelyek amelyet melyik ki mit valaki valami senki semmi "
    "vagyok van vagyunk vannak volt voltak lesz lesznek lett lenne lenni legyen nincs kell lehet "
    "fog tud "
    "után előtt alatt fölött között mellett nélkül szerint miatt által ellen felé óta meg el be "
    "fel le át "
    "és vagy de hanem hogy ha mert mint amikor míg bár pedig tehát ezért illetve valamint azonban "
    "hol ahol mikor miért hogyan "
    "nem ne sem is csak már még most majd akkor itt ott így úgy nagyon mindig soha újra talán "
    "igen";

static const char italian[] =
    "il lo la gli le un uno una questo questa questi queste quello quella quelli quelle quel quei "
    "ogni tutto tutta tutti tutte nessun nessuno qualche alcuni alcune altro altra altri altre "
    "stesso stessa molti molte tale "
    "io me mi mio mia miei mie tu te ti tuo tua tuoi tue lui lei egli esso essa essi suo sua suoi "
    "sue noi ci ce nostro nostra nostri voi vi vostro vostra loro li si sé ne che chi cui quale "
    "quali ciò qualcosa qualcuno niente nulla "
    "sono sei siamo siete era erano ero fu stato stata stati essere sarà sarebbe sia siano ho hai "
    "ha abbiamo avete hanno aveva avevano avuto avere abbia può possono posso deve devono viene "
    "di del dello della dei degli delle dell ad al allo alla ai agli alle all da dal dallo dalla "
    "dai dagli dalle dall in nel nello nella nei negli nelle nell su sul sullo sulla sui sugli "
    "sulle sull con col per tra fra senza contro dopo prima verso sotto sopra "
    "ed oppure ma però se perché come quando mentre dove quindi dunque né anche poi allora invece "
    "non più meno molto poco troppo tanto quanto così già ancora sempre mai spesso qui qua lì là "
    "ora solo proprio sì no";

static const char norwegian[] =
    "en ei et den det de denne dette disse hver hvert all alt alle noen noe ingen mange mye mer "
    "mest flere annen annet andre samme selv slik begge "
    "jeg meg min mitt mine du deg din ditt dine han ham hans hun henne hennes vi oss vår vårt "
    "våre dere dem deres seg sin sitt sine man som hvem hva hvilken hvilket hvilke "
    "er var være vært har hadde ha hatt blir ble bli blitt kan kunne skal skulle vil ville må "
    "måtte bør burde "
    "av på til for med om fra ved over under etter før mot mellom uten hos gjennom inn ut opp ned "
    "siden "
    "og eller men at hvis når da fordi enn mens hvor hvordan hvorfor derfor så "
    "ikke også bare kun her der nå jo nok alltid aldri allerede ennå fortsatt igjen ja nei";

static const char portuguese[] =
    "os as um uma uns umas este esta estes estas esse essa esses essas aquele aquela aqueles "
    "aquelas cada todo toda todos todas algum alguma alguns algumas nenhum outro outra outros "
    "outras mesmo mesma muitos muitas tal "
    "eu me mim meu minha meus minhas tu te ti teu tua você vocês ele ela eles elas lhe lhes se si "
    "seu sua seus suas nós nos nosso nossa nossos nossas que quem qual quais isto isso aquilo "
    "algo alguém ninguém nada tudo "
    "sou somos são era eram foi foram ser sido sendo será seria seja estou está estamos estão "
    "estava estavam estar tenho tem temos têm tinha tinham teve ter há havia pode podem deve vai "
    "de do da dos das dele dela deles deste desta desse dessa em no na nas num numa neste nesta "
    "nesse nessa ao aos às por pelo pela pelos pelas para pra com sem sobre sob entre até desde "
    "contra após "
    "ou mas nem porque pois como quando enquanto onde porém portanto então assim embora "
    "não mais menos muito pouco tão tanto quanto bem também já ainda sempre nunca aqui ali lá "
    "agora antes depois só apenas sim";

static const char russian[] =
    "этот эта это эти этого этой этому этом этим этих эту тот та то те того той тому том тем тех "
    "ту такой такая такое такие весь вся всё все всего всей всем всех каждый любой другой другие "
    "других сам сама сами самый один одна одно много несколько "
    "меня мне мной мой моя моё мои ты тебя тебе тобой твой он его него ему нему им ним нём нем "
    "она её ее неё нее ей ней оно мы нас нам нами наш наша наши вы вас вам вами ваш ваша ваши они "
    "их них ими ними себя себе собой свой своя свои своего своей своих свою кто кого кому что "
    "чего чем чём какой какая какие который которая которое которые которого которой которых "
    "никто ничего "
    "быть был была было были есть будет будут буду бы может могут можно нельзя надо нужно должен "
    "во на со ко об от до из за по под над при про для без через между перед после около "
    "но или либо да ни если когда чтобы как потому поэтому хотя пока где куда почему зачем однако "
    "также тоже "
    "не нет же ли ну вот ведь лишь только даже уже ещё еще так там тут здесь теперь сейчас тогда "
    "потом всегда никогда очень более больше менее почти";

static const char spanish[] =
    "el la lo los las un una uno unos unas este esta estos estas ese esa esos esas aquel aquella "
    "cada todo toda todos todas algún alguna algunos algunas ningún ninguna otro otra otros otras "
    "mismo misma muchos muchas tal "
    "yo me mí mi mis tú te ti tu tus usted ustedes él ella ellos ellas ello le les se sí su sus "
    "nosotros nos nuestro nuestra nuestros nuestras os que qué quien quién quienes cual cuál "
    "cuales esto eso algo alguien nadie nada "
    "soy eres es somos son era eran fue fueron ser sido siendo será sería sea sean estoy está "
    "estamos están estaba estaban estar he has ha hemos han había habían haber hay haya tengo "
    "tiene tienen puede pueden debe "
    "al de del en con sin por para sobre bajo entre hasta desde hacia contra ante tras según "
    "durante "
    "ni pero sino si porque pues como cómo cuando cuándo mientras donde dónde aunque entonces así "
    "además "
    "no más menos muy mucho poco tan tanto cuanto bien también tampoco ya aún todavía siempre "
    "nunca aquí allí ahí ahora antes después luego solo sólo";

static const char swedish[] =
    "en ett den det de denna detta dessa varje all allt alla någon något några ingen inget inga "
    "många mycket mer mest flera annan annat andra samma själv sådan båda "
    "jag mig min mitt mina du dig din ditt dina han honom hans hon henne hennes dess vi oss vår "
    "vårt våra ni er era dem deras sig sin sitt sina man som vem vad vilken vilket vilka "
    "är var vara varit har hade ha haft blir blev bli blivit kan kunde kunna ska skall skulle "
    "vill ville måste bör får kommer "
    "av på till för med om från vid över under efter före mot mellan utan hos genom inom ur åt in "
    "ut upp ner sedan enligt "
    "och eller men att när då eftersom än medan hur varför därför så samt "
    "inte ej också även bara här där nu ju nog dock alltid aldrig redan ännu igen ja nej";

const struct stop_list stop_lists[STOP_LISTS] = {
    {"porter", english},        {"danish", danish},   {"dutch", dutch},
    {"finnish", finnish},       {"french", french},   {"german", german},
    {"hungarian", hungarian},   {"italian", italian}, {"norwegian", norwegian},
    {"portuguese", portuguese}, {"russian", russian}, {"spanish", spanish},
    {"swedish", swedish},
};
